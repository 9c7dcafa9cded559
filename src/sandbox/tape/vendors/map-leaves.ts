import { parseJson } from '#core/base/json.ts'

/** A copy of some JSON, with each string and integer put through `change`. An integer stays one. */
export function mapLeaves(
  data: unknown,
  change: (value: string, name: string) => string,
  name = '',
): unknown {
  if (typeof data === 'string') return change(data, name)
  if (typeof data === 'bigint' || Number.isSafeInteger(data)) {
    const changed = change(String(data), name)
    return /^-?(0|[1-9]\d*)$/.test(changed) ? parseJson(changed) : changed
  }
  if (Array.isArray(data)) return data.map((item) => mapLeaves(item, change, name))
  if (!(data instanceof Object) || 'isLosslessNumber' in data) return data
  return Object.fromEntries(
    Object.entries(data).map(([key, inner]) => [key, mapLeaves(inner, change, key)]),
  )
}
