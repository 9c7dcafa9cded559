import { parseUnits } from 'viem'
import { fieldsOf } from '../../base/fields-of.ts'
import { shorten } from '../../base/format.ts'
import { asText } from '../../base/json.ts'
import type { EvidenceCheck } from '../journey-schema.ts'

export type Predicate = Pick<
  Extract<EvidenceCheck, { type: 'tool_arguments' }>,
  'path' | 'exists' | 'equals' | 'one_of' | 'contains' | 'numeric_equals' | 'tolerance'
>

/** Enough decimal places to compare any two amounts without rounding. */
const places = 40

/** One spelling for what models write in several: hex in any case, numbers in or out of quotes. */
function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).map((item) => JSON.stringify(item))}]`
  if (typeof value !== 'object' || value === null || 'isLosslessNumber' in value) {
    return asText(value).replace(/0x[0-9a-f]+/gi, (hex) => hex.toLowerCase())
  }
  return canonical(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
}

function scaled(value: unknown): bigint | undefined {
  const text =
    typeof value === 'number'
      ? value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 })
      : asText(value)
  if (/^0x[0-9a-f]{1,64}$/i.test(text)) return BigInt(text) * 10n ** BigInt(places)
  return /^-?\d{1,80}(\.\d+)?$/.test(text) ? parseUnits(text, places) : undefined
}

function isNear(value: unknown, target: unknown, tolerance: unknown): boolean {
  const [actual, wanted, slack = 0n] = [value, target, tolerance ?? 0].map(scaled)
  return (
    actual !== undefined &&
    wanted !== undefined &&
    actual >= wanted - slack &&
    actual <= wanted + slack
  )
}

export function testPredicate(
  { path = '$', exists, equals, one_of, contains, numeric_equals, tolerance }: Predicate,
  data: unknown,
) {
  const parts = path.slice(1).match(/[^.[\]]+/g) ?? []
  const value = parts.reduce(
    (at, part) => (Object.hasOwn(fieldsOf(at), part) ? fieldsOf(at)[part] : undefined),
    data,
  )
  if (value === undefined)
    return { holds: exists === false, observed: `${path} is absent`, isAbsent: true }
  const holds =
    exists !== false &&
    (equals === undefined || canonical(value) === canonical(equals)) &&
    (one_of === undefined || one_of.map(canonical).includes(canonical(value))) &&
    (contains === undefined ||
      asText(value).includes(contains) ||
      canonical(asText(value)).includes(
        /^0x/i.test(contains) ? contains.toLowerCase() : contains,
      )) &&
    (numeric_equals === undefined || isNear(value, numeric_equals, tolerance))
  return { holds, observed: `${path} is ${shorten(asText(value), 200)}`, isAbsent: false }
}

export function describePredicate({
  path = '$',
  exists,
  equals,
  one_of,
  contains,
  numeric_equals,
  tolerance,
}: Predicate): string {
  const tests = [
    exists !== undefined && (exists ? 'is there' : 'is absent'),
    equals !== undefined && `equals ${asText(equals)}`,
    one_of !== undefined && `is one of ${one_of.map(asText).join(', ')}`,
    contains !== undefined && `contains ${contains}`,
    numeric_equals !== undefined && `is ${numeric_equals}${tolerance ? ` ± ${tolerance}` : ''}`,
  ].filter(Boolean)
  return tests.length > 0 ? `${path} ${tests.join(' and ')}` : ''
}
