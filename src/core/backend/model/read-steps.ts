import * as z from 'zod/mini'
import { type ModelStep, modelStepSchema } from '../../thread/model/model-step.ts'
import { createHttp } from '../http.ts'

const pageSchema = z.object({
  steps: z.array(modelStepSchema),
  total: z.number(),
  settled: z.number(),
  beganAt: z.optional(z.number()),
})

/** A thread's model steps. Each has its `system` and `tools`, whether or not they changed. */
export interface StepLog {
  steps: readonly ModelStep[]
  /** This many will not change, and are not asked for again. */
  settled: number
}

export interface StepSource {
  backendUrl: string
  sessionId: string
  /** It adds the launch's token. */
  fetch: typeof fetch
  /** Leaves out `system` and `tools`, which are most of a step. */
  isBrief?: boolean
}

export const noSteps: StepLog = { steps: [], settled: 0 }

/** Brings `known` up to date. A thread that the sandbox does not know has no steps. */
export async function readSteps(source: StepSource, known = noSteps): Promise<StepLog> {
  const http = createHttp(source.backendUrl, source.fetch)
  const path = `/sandbox/threads/${encodeURIComponent(source.sessionId)}/steps`
  const steps = known.steps.slice(0, known.settled)
  const query = { from: `${steps.length}`, brief: source.isBrief ? 'true' : undefined }
  const page = await http.json({ path, query }, pageSchema)
  // After a restart, a thread of the same id counts its steps from 0 again.
  if (steps[0] && steps[0].startedAt !== page.beganAt) return readSteps(source)
  if (page.steps.length === 0 && steps.length === known.steps.length) return known
  for (const step of page.steps) {
    const before = steps.at(-1)
    steps.push({ system: before?.system, tools: before?.tools, ...step })
  }
  const log = { steps, settled: Math.min(page.settled, steps.length) }
  return page.steps.length > 0 && steps.length < page.total ? readSteps(source, log) : log
}
