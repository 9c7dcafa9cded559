import * as z from 'zod/mini'
import type { Http } from '../backend/http.ts'
import { badInput } from '../base/errors.ts'
import { type Misfit, misfitSchema } from '../base/tapes.ts'
import { modelFailure } from '../thread/model-failure.ts'
import { planChecks } from './checks/plan-checks.ts'
import type { Journey } from './journey-schema.ts'
import type { CheckResult, JourneyRun } from './run.ts'

export type TapeUse = {
  /** The command that records this journey. */
  command?: string
} & (
  | { mode: 'record'; onTape(text: string): void | Promise<void> }
  | { mode: 'replay'; text: string | (() => Promise<string>) }
)

const openedSchema = z.object({ unreadable: z.optional(z.string()) })
const closedSchema = z.object({
  misfits: z.array(misfitSchema),
  doubts: z.array(misfitSchema),
  carried: z.array(misfitSchema),
  model: z.optional(z.string()),
  recordedAt: z.string(),
  hasFork: z.boolean(),
  tape: z.optional(z.string()),
})

/** A run's side of the sandbox's deck, which records what the run is given from outside, or replays it. */
export class RunDeck {
  readonly #http: Http
  readonly #path: string
  readonly #journey: Journey
  readonly #use: TapeUse & { command: string }
  #isOpen = false

  constructor(http: Http, sessionId: string, journey: Journey, use: TapeUse) {
    this.#http = http
    this.#path = `/sandbox/threads/${sessionId}/deck`
    this.#journey = journey
    this.#use = { command: 'aomi-playground test --record', ...use }
  }

  async open(): Promise<void> {
    const use = this.#use
    const text = use.mode === 'replay' ? use.text : undefined
    const tape = typeof text === 'function' ? await text() : text
    const body = { endpoints: this.#journey.x_endpoints ?? {}, tape }
    const request = { method: 'POST', path: this.#path, body } as const
    const { unreadable } = await this.#http.json(request, openedSchema)
    if (unreadable) throw badInput(unreadable, `Mend it, or record it again: ${use.command}`)
    this.#isOpen = true
  }

  /** The run as it stands once the tape has had its say. `onTape` hears only of a run that passed. */
  async close(run: JourneyRun, redact: (misfits: Misfit[]) => Misfit[]): Promise<JourneyRun> {
    if (!this.#isOpen) return run
    const use = this.#use
    const request = { method: 'POST', path: `${this.#path}/close` } as const
    const closed = await this.#http.json(request, closedSchema)
    const { misfits, doubts: heard, carried, tape, hasFork, ...made } = closed
    const doubts = [...heard, ...(carried.length > 0 ? unweighedRisk(run) : [])]
    const command = hasFork ? `${use.command} --fork-url "$RPC_URL"` : use.command
    const facts = {
      ...made,
      mode: use.mode,
      command,
      misfits: redact([...misfits, ...doubts]),
      ...(carried.length > 0 && { carried: redact(carried) }),
    }
    const plan = new Map(planChecks(this.#journey).map(({ id, check }) => [id, check?.ofModel]))
    const checks = run.checks.map((check) =>
      use.mode === 'replay' && plan.get(check.id) ? { ...check, restsOnTape: true } : check,
    )

    // Taped words were written for other results, so a fault in them is no longer the App's.
    const stands = run.error
      ? run.error.code !== 'model'
      : checks.some(({ id, status }) => status === 'failed' && plan.get(id) !== 'words')
    if (misfits.length > 0 || (doubts.length > 0 && !stands)) {
      const { error: _, ...rest } = run
      const isMoot = ({ status, restsOnTape }: CheckResult) =>
        misfits.length > 0 || restsOnTape || status === 'failed'
      return {
        ...rest,
        verdict: 'unjudged',
        problems: run.problems.filter((problem) => !problem.includes(modelFailure)),
        checks: checks.map((check) => (isMoot(check) ? withheld(check) : check)),
        tape: facts,
      }
    }
    if (use.mode === 'record' && tape && run.verdict === 'passed') await use.onTape(tape)
    return { ...run, checks, tape: facts }
  }
}

/** The recording passed with other calls, so nobody has accepted a serious risk in these. */
function unweighedRisk({ verdict, reviews = [] }: JourneyRun): Misfit[] {
  const isRisky = reviews.some(({ risks }) => risks.some(({ level }) => level === 'serious'))
  return verdict === 'passed' && isRisky
    ? [{ what: "The calls differ from the tape's, and a request has a serious risk." }]
    : []
}

function withheld({ tools: _, ...check }: CheckResult): CheckResult {
  return { ...check, status: 'not-evaluated', observed: 'The tape does not fit' }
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
