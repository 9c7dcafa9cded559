import type { Redactor } from './redactor.ts'
import { wireLimits } from './wire-log.ts'

const limit = wireLimits.textCharacters

/** Collects text, and stops just past the limit so that `clip` can tell there was more. */
export function append(head: string, more: string): string {
  return head + more.slice(0, Math.max(0, limit + 1 - head.length))
}

/** Text as it is kept: within the limit, and redacted. `isBroken` says that its end never came. */
export function clip(text: string, redactor: Redactor, isBroken = false): string {
  const isLong = text.length > limit
  const kept = redactor.received(text.slice(0, limit), isLong || isBroken)
  // A slice would hold the whole of the unredacted text in memory.
  return structuredClone(isLong ? `${kept}\n… cut here` : kept)
}
