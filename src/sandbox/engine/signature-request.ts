import { type Address, type Hex, hashMessage, hashTypedData, isAddress, recoverAddress } from 'viem'
import { parseAddress } from '#core/base/address.ts'
import { elementType } from '#core/evm/messages/typed-data.ts'
import type { Chain } from '../chain/chain.ts'

/** EIP-712 data as JSON carries it: integers are decimal text, and the chain id may be hex. */
export type TypedData = {
  domain: {
    name?: string
    version?: string
    chainId?: number | string
    verifyingContract?: Hex
    salt?: Hex
  }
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
  | { state: 'confirmed'; signature: Hex }
  | { state: 'rejected' | 'expired'; reason?: string | undefined }

/** A message that waits for the wallet. Plain data, so the log can keep a copy. */
export type SignatureRequest = MessageProposal & {
  id: string
  /** From the same count as the thread's staged calls. */
  stageNumber: number
  /** Rises with every change. */
  version: number
  callId: string
  toolName: string
  threadId: string
  chainId: number
  expiresAt: number
  outcome?: SignatureOutcome
  followUp: 'not-due' | 'running' | 'done'
}

/** viem refuses an address in upper case, though one letter case is no checksum. */
function withReadAddresses(types: TypedData['types'], type: string, value: unknown): unknown {
  if (type === 'address') return parseAddress(value) ?? value
  const element = elementType(type)
  if (element && Array.isArray(value))
    return value.map((item) => withReadAddresses(types, element, item))
  if (!Object.hasOwn(types, type) || typeof value !== 'object' || !value) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => {
      const fieldType = types[type]?.find(({ name }) => name === key)?.type ?? ''
      return [key, withReadAddresses(types, fieldType, field)]
    }),
  )
}

export function messageDigest(message: EvmMessage) {
  if (message.kind === 'personal') {
    const { text } = message
    return hashMessage(/^0x([0-9a-f]{2})+$/i.test(text) ? { raw: text as Hex } : text)
  }
  const { types, primaryType, message: fields } = message.typedData
  const { chainId, ...domain } = message.typedData.domain
  const verifyingContract = parseAddress(domain.verifyingContract)
  // viem leaves a chain id out of the domain's hash when it is text.
  const chain = chainId === undefined ? {} : { chainId: Number(chainId) }
  return hashTypedData({
    types,
    primaryType,
    domain: { ...domain, ...chain, ...(verifyingContract && { verifyingContract }) },
    message: withReadAddresses(types, primaryType, fields) as typeof fields,
  })
}

/**
 * How a signature proves to be its signer's: by their key, or by their contract (ERC-1271, ERC-6492).
 * A lent chain takes a run's word for it, as it does for the run's transactions.
 */
export async function verifySignature(
  { client, isLent }: Chain,
  { signer, message }: MessageProposal,
  signature: Hex,
): Promise<{ signer: Address; by: 'key' | 'contract' | 'run' } | undefined> {
  if (message.kind === 'solana' || !isAddress(signer)) return undefined
  const proof = { hash: messageDigest(message), signature }
  if ((await recoverAddress(proof).catch(() => undefined)) === signer) return { signer, by: 'key' }
  const isAccepted = await client.verifyHash({ ...proof, address: signer }).catch(() => false)
  if (isAccepted) return { signer, by: 'contract' }
  return isLent && { signer, by: 'run' }
}
