import * as z from 'zod/mini'
import type { Http } from '../backend/http.ts'
import { PlaygroundError } from '../base/errors.ts'
import { misfitSchema } from '../base/tapes.ts'
import type { Journey } from './journey-schema.ts'
import type { JourneyRun } from './run.ts'

/** `onTape` hears only of a run that passed. */
export type TapeUse =
  { mode: 'record'; onTape(text: string): void | Promise<void> } | { mode: 'replay'; text: string }

const openedSchema = z.object({ unreadable: z.optional(z.string()) })
const closedSchema = z.object({
  misfits: z.array(misfitSchema),
  gaps: z.array(z.string()),
  tape: z.optional(z.string()),
})

const mostGapsNamed = 3

function describeGaps(gaps: string[]): string {
  const more = gaps.length > mostGapsNamed ? `, and ${gaps.length - mostGapsNamed} more` : ''
  return `The fork read what the tape does not hold, and took it to be empty: ${gaps.toSorted().slice(0, mostGapsNamed).join(', ')}${more}.`
}

/** A run's side of the sandbox's deck, which records what the run is given from outside, or replays it. */
export class RunDeck {
  readonly #http: Http
  readonly #path: string
  readonly #use: TapeUse
  #isOpen = false

  constructor(http: Http, sessionId: string, use: TapeUse) {
    this.#http = http
    this.#path = `/sandbox/threads/${sessionId}/deck`
    this.#use = use
  }

  async open({ x_endpoints: endpoints = {} }: Journey): Promise<void> {
    const body = { endpoints, tape: this.#use.mode === 'replay' ? this.#use.text : undefined }
    const request = { method: 'POST', path: this.#path, body } as const
    const { unreadable } = await this.#http.json(request, openedSchema)
    if (unreadable) {
      throw new PlaygroundError('bad-input', unreadable, { hint: 'Mend it, or record it again.' })
    }
    this.#isOpen = true
  }

  /** The run as it stands once the tape has had its say. */
  async close(run: JourneyRun): Promise<JourneyRun> {
    if (!this.#isOpen) return run
    const use = this.#use
    const request = { method: 'POST', path: `${this.#path}/close` } as const
    const { misfits, gaps, tape } = await this.#http.json(request, closedSchema)
    const problems = [...run.problems]
    // Funds sent somewhere new always read what the tape lacks, and that must not excuse them.
    if (gaps.length > 0 && run.verdict === 'failed') problems.push(describeGaps(gaps))
    else if (gaps.length > 0) misfits.push({ what: describeGaps(gaps) })
    const taped = { ...run, problems, tape: { mode: use.mode, misfits } }
    if (misfits.length > 0) {
      const { error: _, ...rest } = taped
      return { ...rest, verdict: 'unjudged' }
    }
    if (use.mode === 'record' && tape && run.verdict === 'passed') await use.onTape(tape)
    return taped
  }
}

/** In a run with no tape, each variable of `x_endpoints` simply gets its URL. */
export async function pointEndpoints(
  http: Http,
  sessionId: string,
  { x_endpoints: body }: Journey,
) {
  const path = `/sandbox/threads/${sessionId}/endpoints`
  if (body) await http.json({ method: 'POST', path, body }, z.unknown())
}
