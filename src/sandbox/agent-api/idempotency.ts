import { isDeepStrictEqual } from 'node:util'
import type { Context } from 'hono'
import { stringify } from 'lossless-json'
import { ApiError } from './api-error.ts'

export type Idempotent = ReturnType<typeof createIdempotency>

export function readIdempotencyKey(c: Context) {
  const key = c.req.header('Idempotency-Key')
  if (key && key.length <= 160) return key
  throw new ApiError(400, 'invalid_request', 'Send an Idempotency-Key of 1 to 160 characters.')
}

export const keyConflict = () =>
  new ApiError(409, 'idempotency_conflict', 'That key was used for another request.')

/**
 * Runs a mutation once for each user and key, and replays its answer afterwards. `act` is
 * synchronous, so a repeat can never overtake the first. When it throws, the key stays unused.
 */
export function createIdempotency() {
  const answers = new Map<string, { request: unknown; json: string | undefined }>()

  return (c: Context, userId: string, body: object, act: () => object | undefined) => {
    const key = readIdempotencyKey(c)
    const request = [c.req.method, c.req.path, body]
    const answer = answers.get(`${userId} ${key}`) ?? { request, json: stringify(act()) }
    if (!isDeepStrictEqual(answer.request, request)) throw keyConflict()
    answers.set(`${userId} ${key}`, answer)
    if (answer.json === undefined) return c.body(null, 204)
    return c.body(answer.json, 200, { 'Content-Type': 'application/json' })
  }
}
