import { Hono } from 'hono'
import { ApiError } from './agent-api/api-error.ts'
import type { Engine } from './engine/engine.ts'
import { json } from './http/json.ts'

const pageSize = 20

/** A thread's model steps from an index on, so that a poll costs no more as the thread grows. */
export function modelStepRoutes(engine: Pick<Engine, 'threadsWith'>) {
  return new Hono().get('/:id/steps', (c) => {
    const from = c.req.query('from') ?? '0'
    if (!/^\d{1,9}$/.test(from)) {
      throw new ApiError(400, 'invalid_request', '"from" is the index of a step.')
    }
    const [thread] = engine.threadsWith(c.req.param('id'))
    const all = thread?.modelSteps ?? []
    const last = all.at(-1)
    const mayChange = last !== undefined && last.turnId === thread?.activeTurn?.id
    const steps = all.slice(Number(from), Number(from) + pageSize)
    return json(c, {
      steps: c.req.query('brief') ? steps.map(({ system: _, tools: __, ...step }) => step) : steps,
      total: all.length,
      settled: all.length - Number(mayChange),
      beganAt: all[0]?.startedAt,
    })
  })
}
