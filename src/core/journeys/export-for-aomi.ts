import { stringifyJson } from '../base/json.ts'
import { isTable } from '../manifests/findings.ts'
import type { Journey } from './journey-schema.ts'

function withoutOurKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutOurKeys)
  if (!isTable(value)) return value
  const theirs = Object.entries(value).filter(([key]) => !key.startsWith('x_'))
  return Object.fromEntries(theirs.map(([key, inner]) => [key, withoutOurKeys(inner)]))
}

/** Plain JSON that Aomi's own runner loads: no comments, and none of our keys or unknown ones. */
export function exportForAomi({ unknownChecks: _, $schema: __, ...file }: Journey): string {
  return `${stringifyJson(withoutOurKeys({ ...file, final_assertion: file.final_assertion ?? {} }), 2)}\n`
}
