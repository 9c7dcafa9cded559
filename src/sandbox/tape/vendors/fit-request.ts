import { leavesOf } from './messages.ts'
import type { TapedRequest } from './section.ts'
import { type Clocks, isoTime, movedWithClock } from './times.ts'

/** Where this run's App can have got a value from. One that came from nowhere is random. */
export type Origins = {
  inArguments(value: string): boolean
  /** A vendor has said it, or it is a constant of the App's. */
  isGiven(value: string): boolean
}

/** A value on the tape, and the one that stands in its place in this run. */
type Swap = [taped: string, live: string]

const uuid = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i
const hash = /0x[\da-f]{64}\b/i
const mayVary = new RegExp(
  `(${uuid.source}|${hash.source}|${isoTime.source}|\\b\\d{10,19}\\b)`,
  'i',
)
const randomName =
  /nonce|salt|sig(n|nature)?$|hmac|idempoten|cloid|(request|client|client_?order|trace|correlation|call)_?o?id$/i
const amountName = /amount|value|price|quantity|qty|size|fee/i
const calldata = /^0x([\da-f]{8})?([\da-f]{64})+$/i

/** A deadline in calldata is one of its words. */
function wordsOf(data: string): string[] {
  const start = data.length % 64
  const words = data.slice(start).match(/.{64}/g) ?? []
  return [data.slice(0, start), ...words.map((word) => String(BigInt(`0x${word}`)))]
}

function pairUp(taped: string[], live: string[], fits: (...swap: Swap) => boolean) {
  if (taped.length !== live.length) return undefined
  const swaps = taped.map((one, at): Swap => [one, live[at] ?? '']).filter(([a, b]) => a !== b)
  return swaps.every((swap) => fits(...swap)) ? swaps : undefined
}

function fitValue(name: string, [taped, live]: Swap, clocks: Clocks, origins: Origins) {
  const isClock = (...swap: Swap) => !amountName.test(name) && movedWithClock(...swap, clocks)
  // Had this run been given the taped id, the App would have chosen another over it.
  const isNew = (before: string, after: string) =>
    !origins.inArguments(before) && !origins.isGiven(before) && !origins.isGiven(after)
  const isNewId = (before: string, after: string) => {
    const are = (kind: RegExp) => kind.test(before) && kind.test(after)
    return (are(uuid) || (are(hash) && origins.inArguments(after))) && isNew(before, after)
  }
  if (randomName.test(name) && Math.min(taped.length, live.length) >= 8 && isNew(taped, live)) {
    return [[taped, live] satisfies Swap]
  }
  return (
    pairUp(taped.split(mayVary), live.split(mayVary), (a, b) => isClock(a, b) || isNewId(a, b)) ??
    (calldata.test(taped) && calldata.test(live)
      ? pairUp(wordsOf(taped), wordsOf(live), isClock)
      : undefined)
  )
}

/** A request without all that may vary, so that two which fit have the same outline. */
export function outlineOf(request: TapedRequest): string {
  const lines = leavesOf(request).map(({ path, name, value }) => {
    const isFree = name === 'id' || randomName.test(name) || calldata.test(value)
    const fixed = isFree ? [] : value.split(mayVary).filter((_, at) => at % 2 === 0)
    return `${path}: ${fixed}`
  })
  return lines.join('\n')
}

/**
 * Holds a request against a taped one. It fits when all that differs is clocks, deadlines and
 * random ids, which are the `swaps`. Otherwise `taped` and `live` are the lines that part them.
 */
export function fitRequest(
  requests: { taped: TapedRequest; live: TapedRequest },
  clocks: Clocks,
  origins: Origins,
) {
  const byPath = (request: TapedRequest) => new Map(leavesOf(request).map((one) => [one.path, one]))
  const [before, after] = [byPath(requests.taped), byPath(requests.live)]
  const fit = { swaps: [] as Swap[], taped: [] as string[], live: [] as string[] }
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [taped, live] = [before.get(path), after.get(path)]
    if (taped && live && taped.isText === live.isText) {
      if (taped.value === live.value) continue
      const swap: Swap = [taped.value, live.value]
      const isCallId = /^json(\[\d+])?\.id$/.test(path) && after.has(path.replace(/id$/, 'jsonrpc'))
      const swaps = isCallId ? [swap] : fitValue(live.name, swap, clocks, origins)
      fit.swaps.push(...(swaps ?? []))
      if (swaps) continue
    }
    for (const [lines, leaf] of [
      [fit.taped, taped],
      [fit.live, live],
    ] as const) {
      if (leaf) lines.push(`${path}: ${leaf.isText ? JSON.stringify(leaf.value) : leaf.value}`)
    }
  }
  return { ...fit, distance: fit.taped.length + fit.live.length }
}
