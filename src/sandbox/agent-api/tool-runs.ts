import type { Context } from 'hono'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import type { OwnApp } from '../engine/app.ts'
import type { ToolAnswer } from '../plugins/plugin.ts'
import { ApiError } from './api-error.ts'
import { keyConflict, readIdempotencyKey } from './idempotency.ts'
import { readBody } from './read-request.ts'

/** Long enough for any retry. An answer may be megabytes, so it is not kept for good. */
const replayMs = 5 * 60_000

const cancelled: ToolAnswer = { ok: false, error: 'The run was cancelled.' }

/** Runs a tool once for each user and key. A repeat waits for the first run, and gets its answer. */
export function createToolRuns() {
  const runs = new Map<string, { request: string; answer: Promise<ToolAnswer> }>()
  const forgetSoon = (key: string) => setTimeout(() => runs.delete(key), replayMs).unref()

  return async (c: Context, userId: string, own: OwnApp, name: string) => {
    const key = `${userId} ${readIdempotencyKey(c)}`
    const { data: wallet, error } = z.optional(addressSchema).safeParse(c.req.query('wallet'))
    if (error) throw new ApiError(400, 'invalid_request', 'wallet must be an address.')
    await readBody(c, z.looseObject({}))
    // The tool gets the text as it came, so that no digit is lost.
    const args = await c.req.text()
    const { signal } = c.req.raw

    const request = JSON.stringify([c.req.path, wallet, args])
    const run = runs.get(key) ?? {
      request,
      answer: own
        .runTool({ name, args, wallet, signal })
        .catch((cause) => (signal.aborted ? cancelled : Promise.reject(cause))),
    }
    if (run.request !== request) throw keyConflict()
    if (!runs.has(key)) run.answer.finally(() => forgetSoon(key)).catch(() => {})
    runs.set(key, run)

    const answer = await run.answer
    if (!answer.ok) throw new ApiError(422, 'tool_failed', answer.error)
    return c.body(answer.json, 200, { 'Content-Type': 'application/json' })
  }
}
