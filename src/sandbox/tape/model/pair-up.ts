import { isLosslessNumber } from 'lossless-json'
import type { Fields } from '#core/base/fields-of.ts'
import { groupByKey } from '#core/base/group-by.ts'
import { stringifyJson } from '#core/base/json.ts'

/** One place in what the model was told: on the tape, and in this run. A side that lacks it is undefined. */
export type Pair = {
  path: string[]
  taped: unknown
  live: unknown
  /** The taped object that it is a field of. */
  parent?: Fields | undefined
  /** It differs in itself, and not merely in something that it holds. */
  isChanged: boolean
}

export const isRecord = (value: unknown): value is Fields =>
  value instanceof Object && !Array.isArray(value) && !isLosslessNumber(value)

export const isScalar = (value: unknown) => !isRecord(value) && !Array.isArray(value)

/** Rust's maps give their keys in a new order on every run. */
export function sortKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sortKeys)
  if (!isRecord(value)) return value
  const keys = Object.keys(value).sort()
  return Object.fromEntries(keys.map((key) => [key, sortKeys(value[key])]))
}

export const spelling = (value: unknown) =>
  value === undefined ? '' : stringifyJson(sortKeys(value))

const shapeOf = (value: unknown) =>
  isRecord(value) ? `${Object.keys(value).sort()}` : typeof value

/** The live item for each taped one: its equal, or else the next of its shape, or else the next left. */
function counterparts(taped: unknown[], live: unknown[]): (number | undefined)[] {
  const found: (number | undefined)[] = taped.map(() => undefined)
  const free = new Set(live.keys())
  for (const likeness of [spelling, shapeOf, () => '']) {
    const alike = groupByKey(free, (at) => likeness(live[at]))
    for (const [index, item] of taped.entries()) {
      found[index] ??= alike.get(likeness(item))?.shift()
      free.delete(found[index] ?? -1)
    }
  }
  return found
}

/** What went with its whole is no change of its own. */
const withinChange = (pair: Pair) => ({ ...pair, isChanged: false })

/** Every place in two values, each whole before its parts. */
export function pairUp(
  taped: unknown,
  live: unknown,
  path: string[] = [],
  parent?: Fields,
): Pair[] {
  const whole = { path, taped, live, parent }
  if (Array.isArray(taped)) {
    const items = Array.isArray(live) ? live : []
    const places = counterparts(taped, items)
    const isChanged =
      items !== live || items.length !== taped.length || places.some((at, index) => at !== index)
    const parts = taped.flatMap((item, index) => {
      const counterpart = items[places[index] ?? -1]
      const pairs = pairUp(item, counterpart, path)
      return counterpart === undefined ? pairs.map(withinChange) : pairs
    })
    return [{ ...whole, isChanged }, ...parts]
  }
  if (!isRecord(taped)) return [{ ...whole, isChanged: spelling(taped) !== spelling(live) }]
  const [before, after] = [
    new Map(Object.entries(taped)),
    new Map(Object.entries(isRecord(live) ? live : {})),
  ]
  const parts = [...new Set([...before.keys(), ...after.keys()])].flatMap((key) =>
    pairUp(before.get(key), after.get(key), [...path, key], taped),
  )
  const isChanged = !isRecord(live)
  return [{ ...whole, isChanged }, ...(isChanged ? parts.map(withinChange) : parts)]
}
