import type { Host } from '../../engine/host.ts'
import {
  type MessageProposal,
  type SignatureRequest,
  verifySignature,
} from '../../engine/signature-request.ts'
import { isRejection } from '../../engine/wallet-words.ts'
import { code } from './markdown.ts'

/** The fields of an EIP-712 struct, from their Solidity types by name. */
export const struct = (fields: Record<string, string>) =>
  Object.entries(fields).map(([name, type]) => ({ name, type }))

export async function askSignature(host: Host, proposal: MessageProposal, answer: string) {
  await host.requestSignature(proposal)
  return `${answer}\n\nReview it under **Transactions**. Signing it costs no gas.`
}

/** Ends a sentence about a signature. */
export function proofInWords(proof: Partial<Awaited<ReturnType<typeof verifySignature>>>) {
  if (!proof?.signer) return 'could not be checked again'
  const signer = code(proof.signer)
  if (proof.by === 'run') return `was made up by a journey for ${signer}`
  return proof.by === 'key' ? `recovers to ${signer}` : `is accepted by the smart account ${signer}`
}

/** Tells what became of a message, and whose its signature is. */
export async function reportSignature(host: Host, request: SignatureRequest) {
  const { outcome } = request
  if (outcome?.state !== 'confirmed') {
    if (!isRejection(outcome?.reason))
      return '**The wallet reported a failure**, and gave no signature.'
    return outcome?.state === 'rejected'
      ? '**You rejected the request**, and nothing was signed.'
      : '**The request expired**, and nothing was signed.'
  }
  const { signature } = outcome
  const proof = await host.tool(
    { name: 'verify_signature', label: 'Check the signer', args: { signature } },
    async () => ({ ...(await verifySignature(host.chain, request, signature)) }),
  )
  return `**Signature ${proof.by === 'run' ? 'received' : 'verified'}.** It ${proofInWords(proof)}.`
}
