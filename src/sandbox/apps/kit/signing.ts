import type { Host } from '../../engine/host.ts'
import {
  type MessageProposal,
  recoverSigner,
  type SignatureRequest,
} from '../../engine/signature-request.ts'
import { code } from './markdown.ts'

/** The fields of an EIP-712 struct, from their Solidity types by name. */
export const struct = (fields: Record<string, string>) =>
  Object.entries(fields).map(([name, type]) => ({ name, type }))

export async function askSignature(host: Host, proposal: MessageProposal, answer: string) {
  await host.requestSignature(proposal)
  return `${answer}\n\nReview it under **Transactions**. Signing it costs no gas.`
}

/** Tells what became of a message, and whom its signature recovers to. */
export async function reportSignature(host: Host, { message, outcome }: SignatureRequest) {
  if (outcome?.state !== 'confirmed') {
    return outcome?.state === 'rejected'
      ? '**You rejected the request**, and nothing was signed.'
      : '**The request expired**, and nothing was signed.'
  }
  const { signature } = outcome
  const { signer } = await host.tool(
    { name: 'verify_signature', label: 'Recover the signer', args: { signature } },
    async () => ({ signer: await recoverSigner(message, signature) }),
  )
  return `**Signature verified.** It recovers to ${code(`${signer}`)}.`
}
