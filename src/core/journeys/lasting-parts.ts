import { type Hex, hexToString, stringToHex } from 'viem'
import { fieldsOf } from '../base/fields-of.ts'
import { decodeCall } from '../evm/decode/decode-call.ts'
import type { Intent } from '../evm/decode/intent.ts'
import { addressesOf, amountsOf, rolesOf } from '../evm/decode/roles.ts'
import { decodeMessage } from '../evm/messages/decode-message.ts'
import { leavesOf, parseTypedData } from '../evm/messages/typed-data.ts'
import type { CallPayload, Payload } from '../thread/request.ts'

type Part = { path: string } & ({ equals: unknown } | { contains: string } | { exists: false })

interface Chat {
  /** All that the user typed. */
  prompts: string
  /** In milliseconds. */
  startedAt: number
}

const context = { facts: {}, abis: {} }
const daySeconds = 86_400
const freshField = /nonce|salt|deadline|expir|valid_?(to|from|until|after|before)|time(stamp)?$/i
const freshText = /nonce.*|\d{4}-\d\d-\d\d(?:[T ]\d\d:\S*)?|\b\d{10,13}\b/i

const significant = (number: string) => number.replace(/\D/g, '').replace(/^0+|0+$/g, '')

function intentsOf(payload: Payload): Intent[] {
  if (payload.kind === 'unsupported') return []
  return payload.kind === 'call' ? decodeCall(payload, context) : decodeMessage(payload, context)
}

/** Tells the numbers of a request that come from a quote or a clock, and so differ in every run. */
function freshNumbers(intents: Intent[], { prompts, startedAt }: Chat) {
  const typed = (prompts.match(/\b\d[\d,.]*/g) ?? []).map(significant)
  const legs = intents.flatMap(amountsOf)
  const roles = intents.map(rolesOf)
  const quoted = [
    ...legs.flatMap(({ amount, isBound }) => (isBound ? amount : [])),
    ...roles.flatMap(({ minimum }) => minimum ?? []),
  ].filter((amount) => !typed.includes(significant(`${amount}`)))
  const fresh = new Set([...quoted, ...roles.flatMap(({ deadline }) => deadline ?? [])])
  const isTime = (number: bigint) => {
    const days = (Number(number) - startedAt / 1000) / daySeconds
    return days > -1 && days < 366 && number % 100_000n !== 0n
  }
  return (number: bigint) =>
    fresh.has(number) || (isTime(number) && !legs.some(({ amount }) => amount === number))
}

function partsOfCall(call: CallPayload, isFresh: (number: bigint) => boolean): Part[] {
  const { chainId, to, value, data } = call
  const intents = intentsOf(call)
  // A trade's route and fees move with its quote, so only what it names is sure to last.
  const isTrade = intents.some((intent) => rolesOf(intent).minimum !== undefined)
  const amounts = intents.flatMap(amountsOf).map(({ amount }) => amount)
  const named = new Set([...amounts, ...intents.flatMap(addressesOf).map(BigInt)])
  const words = (data.slice(10).match(/.{1,64}/g) ?? []).map((word) => {
    const number = BigInt(`0x${word}`)
    return isFresh(number) || (isTrade && !named.has(number)) ? ' ' : word
  })
  const runs = [data.slice(0, 10), ...words].join('').trim().split(/ +/)
  return [
    ...(words.includes(' ')
      ? runs.map((contains) => ({ path: '$.data', contains }))
      : [{ path: '$.data', equals: data }]),
    { path: '$.chain_id', equals: chainId },
    { path: '$.to', equals: to },
    ...(isFresh(value) ? [] : [{ path: '$.value', equals: `${value}` }]),
  ]
}

function partsOfText(bytes: Hex): Part[] {
  const text = hexToString(bytes)
  // Bytes that are no text are a digest, which no two runs share.
  if (stringToHex(text) !== bytes) return []
  const lines = text.split('\n')
  const parts = lines.flatMap((line, index): Part[] => {
    const path = `$.lines[${index}]`
    if (!freshText.test(line)) return [{ path, equals: line }]
    return line.split(freshText).flatMap((contains) => (contains ? { path, contains } : []))
  })
  return [...parts, { path: `$.lines[${lines.length}]`, exists: false }]
}

/** The place after the last item of each list that these paths go through. */
function endsOfLists(paths: string[]): string[] {
  const ends = new Map<string, number>()
  for (const path of paths)
    for (const { index, 1: item } of path.matchAll(/\[(\d+)\]/g))
      ends.set(path.slice(0, index), Number(item) + 1)
  return [...ends].map(([list, length]) => `${list}[${length}]`)
}

/** For each step of one request, the predicates of `wallet_request` that an unchanged App meets again. */
export function lastingParts(payloads: (Payload | undefined)[], chat: Chat): Part[][] {
  // An approval repeats the quoted amount of the trade after it.
  const isFresh = freshNumbers(
    payloads.flatMap((payload) => (payload ? intentsOf(payload) : [])),
    chat,
  )
  return payloads.map((payload): Part[] => {
    if (payload?.kind === 'call') return partsOfCall(payload, isFresh)
    if (payload?.kind === 'personal') return partsOfText(payload.bytes)
    if (payload?.kind !== 'typed-data') return []
    const data = parseTypedData(payload.json)
    const leaves = leavesOf(data)
    const fields = leaves.filter(
      ({ path, type, text }) =>
        !freshField.test(path) &&
        !(/^uint/.test(type) && /^\d+$/.test(text) && isFresh(BigInt(text))),
    )
    return [
      { path: '$.typed_data.domain', equals: data.domain },
      { path: '$.typed_data.primaryType', equals: data.primaryType },
      ...fields.map(({ path }) => ({
        path: `$.typed_data.message.${path}`,
        equals: path
          .match(/[^.[\]]+/g)
          ?.reduce<unknown>((at, key) => fieldsOf(at)[key], data.message),
      })),
      ...endsOfLists(leaves.map(({ path }) => path)).map(
        (end): Part => ({ path: `$.typed_data.message.${end}`, exists: false }),
      ),
    ]
  })
}
