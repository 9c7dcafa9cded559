import type { Misfit } from '../../base/tapes.ts'
import type { JourneyRun } from '../run.ts'
import { checkTitle } from './wording.ts'

type Run = Pick<JourneyRun, 'tape' | 'checks'>

const textOf = ({ what, difference }: Misfit) => [what, difference].filter(Boolean).join('\n')

/** What a replay does not vouch for. Nothing for a run that was none, or was not judged. */
export function replayCaveat({ tape, checks }: Run): string | undefined {
  const judged = checks.filter(({ status }) => status !== 'not-evaluated')
  if (tape?.mode !== 'replay' || judged.length === 0) return undefined
  const source = `The model's choices are those of ${tape.model} on ${tape.recordedAt.slice(0, 10)}.`
  const resting = judged.filter(({ restsOnTape }) => restsOnTape).map(checkTitle)
  const caveat =
    resting.length > 0
      ? `${source} These checks rest on them, and say nothing new of the model:\n  ${resting.join('\n  ')}`
      : source
  return [caveat, ...(tape.carried ?? []).map(textOf)].join('\n')
}

/** Each way in which the tape does not fit, and then the remedy. */
export function misfitTexts({ tape }: Run): string[] {
  if (!tape || tape.misfits.length === 0) return []
  return [...tape.misfits.map(textOf), `If the change is meant, record it again: ${tape.command}`]
}
