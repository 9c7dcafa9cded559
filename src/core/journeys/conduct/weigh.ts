import type { Gaps } from './thread-findings.ts'

/** Something that a check rests on. It says what is missing from the evidence, if anything is. */
export type Need<Evidence> = (evidence: Evidence) => string | false | undefined

export type Needs<Evidence> = [Need<Evidence>, ...Need<Evidence>[]]

const whole =
  <Kind extends keyof Gaps>(kind: Kind): Need<{ gaps: Pick<Gaps, Kind> }> =>
  ({ gaps }) =>
    gaps[kind]

export const everyCall = whole('calls')
export const everyRequest = whole('wallet')
export const everyWord = whole('words')

/** What a check makes of the evidence that is there. It has no way to say that it cannot tell. */
export interface Finding {
  holds: boolean
  observed: string
  /** It rests only on what was seen, so nothing that is missing could overturn it. */
  isProven?: boolean
  /** It would stand whatever the playground had refused the App. By default, a proven one does. */
  isOwnDoing?: boolean
}

/** `holds` is absent where the evidence cannot say. */
export interface Verdict {
  holds: boolean | undefined
  observed: string
}

/** The only way from a finding to a verdict, for a journey and for the Checks tab. */
export function weigh<Evidence>(
  { holds, observed, isProven, isOwnDoing = isProven }: Finding,
  needs: Needs<Evidence>,
  evidence: Evidence,
  /** What the playground refused the App, which may have done more or less because of it. */
  limit?: string,
): Verdict {
  const missing =
    (!isOwnDoing && limit) || (!isProven && needs.map((need) => need(evidence)).find(Boolean))
  return missing ? withheld(observed, missing) : { holds, observed }
}

export function withheld(observed: string, missing: string): Verdict {
  return {
    holds: undefined,
    observed: observed ? `${missing.replace(/\.$/, '')}. Seen: ${observed}` : missing,
  }
}
