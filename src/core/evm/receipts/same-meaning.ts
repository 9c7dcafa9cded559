import { type Address, decodeFunctionData, encodeFunctionData, erc20Abi, size } from 'viem'
import type { Call } from '../../thread/request.ts'
import { isUnlimited } from '../decode/intent.ts'
import type { Wording } from '../decode/wording.ts'
import { ifReadable } from './account-calls.ts'

/** How an ERC-8021 attribution ends. */
const attributionMark = '8021'.repeat(8)

interface TokenCall {
  kind: 'approve' | 'transfer'
  /** Set where the tokens need not be the caller's. */
  owner?: Address
  party: Address
  amount: bigint
}

const decodeErc20 = ({ data }: Call) =>
  ifReadable(() => decodeFunctionData({ abi: erc20Abi, data }))

export function tokenCallOf(call: Call): TokenCall | undefined {
  const decoded = decodeErc20(call)
  if (!decoded) return undefined
  const { functionName: kind, args } = decoded
  if (kind === 'approve' || kind === 'transfer') return { kind, party: args[0], amount: args[1] }
  if (kind !== 'transferFrom') return undefined
  return { kind: 'transfer', owner: args[0], party: args[1], amount: args[2] }
}

/** Contracts ignore bytes that follow the arguments, which is where wallets put their attribution. */
export function isSameMeaning(reviewed: Call, sent: Call): boolean {
  if (reviewed.to !== sent.to || reviewed.value !== sent.value) return false
  if (reviewed.data === sent.data) return true
  const decoded = decodeErc20(reviewed)
  if (decoded) return sent.data.startsWith(encodeFunctionData({ abi: erc20Abi, ...decoded }))
  // Packed bytes have no end of their own, so more of them may mean something else.
  const isAbiEncoded = size(reviewed.data) % 32 === 4
  return (
    sent.data.startsWith(reviewed.data) && (isAbiEncoded || sent.data.endsWith(attributionMark))
  )
}

function amountOf({ to }: Call, { kind, amount }: TokenCall, words: Wording): string {
  const isEndless = kind === 'approve' && isUnlimited(amount)
  return isEndless ? `unlimited ${words.token(to)}` : words.amount(to, amount)
}

/** What a call did, to follow "Your wallet". */
export function deedOf(call: Call, words: Wording): string {
  const token = tokenCallOf(call)
  if (token) {
    const [verb, link] = token.kind === 'approve' ? ['approved', 'for'] : ['sent', 'to']
    return `${verb} ${amountOf(call, token, words)} ${link} ${words.party(token.party)}`
  }
  const [party, value] = [words.party(call.to), words.amount('native', call.value)]
  if (call.data === '0x') return `sent ${value} to ${party}`
  return `called ${party}${call.value > 0n ? ` with ${value}` : ''}`
}

/** How a wallet changed a call to one address, as a sentence. */
export function describeEdit(reviewed: Call, sent: Call, words: Wording): string {
  const [was, is] = [tokenCallOf(reviewed), tokenCallOf(sent)]
  if (was && is?.kind === was.kind && is.party === was.party && is.amount !== was.amount) {
    const verb = is.kind === 'approve' ? 'approved' : 'sent'
    const before = amountOf(reviewed, was, words).replace(` ${words.token(sent.to)}`, '')
    return `Your wallet ${verb} ${amountOf(sent, is, words)} in place of ${before.replace(/ of$/, '')}.`
  }
  if (reviewed.data === sent.data) {
    const [before, after] = [reviewed, sent].map(({ value }) => words.amount('native', value))
    return `Your wallet sent ${after} in place of ${before}.`
  }
  const deed = deedOf(sent, words)
  const how = deed === deedOf(reviewed, words) ? ', with other data than' : ', which is not what'
  return `Your wallet ${deed}${how} you reviewed.`
}
