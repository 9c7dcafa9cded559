import { type Hex, hashMessage, hashTypedData, recoverAddress } from 'viem'

/** EIP-712 data as JSON carries it: integers are decimal text, and the chain id may be hex. */
type TypedData = {
  domain: { name: string; version?: string; chainId: number | Hex; verifyingContract?: Hex }
  types: Record<string, { name: string; type: string }[]>
  primaryType: string
  message: Record<string, unknown>
}

export type EvmMessage =
  { kind: 'typed-data'; typedData: TypedData } | { kind: 'personal'; text: string }
export type Message = EvmMessage | { kind: 'solana'; cluster: string; base64: string }

/** A message that an App wants signed, with its own account of it. */
export type MessageProposal = { signer: string; description: string; message: Message }

export type SignatureOutcome =
  { state: 'confirmed'; signature: Hex } | { state: 'rejected' | 'expired' }

/** A message that waits for the wallet. Plain data, so the log can keep a copy. */
export type SignatureRequest = MessageProposal & {
  id: string
  /** From the same count as the thread's staged calls. */
  stageNumber: number
  /** Rises with every change. */
  version: number
  callId: string
  threadId: string
  chainId: number
  expiresAt: number
  outcome?: SignatureOutcome
  followUp: 'not-due' | 'running' | 'done'
}

export function messageDigest(message: EvmMessage) {
  if (message.kind === 'personal') return hashMessage(message.text)
  const { domain, ...rest } = message.typedData
  // viem leaves a chain id out of the domain's hash when it is text.
  return hashTypedData({ ...rest, domain: { ...domain, chainId: Number(domain.chainId) } })
}

/** The account whose key made the signature, unless it is no EVM signature at all. */
export async function recoverSigner(message: Message, signature: Hex) {
  if (message.kind === 'solana') return undefined
  return recoverAddress({ hash: messageDigest(message), signature }).catch(() => undefined)
}
