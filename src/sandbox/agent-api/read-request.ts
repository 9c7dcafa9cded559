import type { Context } from 'hono'
import type * as z from 'zod/mini'
import { ApiError } from './api-error.ts'

export async function readBody<Body>(
  c: Context,
  schema: z.ZodMiniType<Body>,
  code = 'invalid_request',
  longest = 2 ** 20,
) {
  if (!c.req.header('Content-Type')?.toLowerCase().startsWith('application/json')) {
    throw new ApiError(415, code, 'Send the body as application/json.')
  }
  if ((await c.req.text()).length > longest) {
    throw new ApiError(413, code, `The body is over ${Math.round(longest / 1e6)} MB.`)
  }
  const body = await c.req.json().catch(() => {
    throw new ApiError(400, code, 'The body is not JSON.')
  })
  const parsed = schema.safeParse(body)
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map((issue) =>
    issue.code === 'unrecognized_keys'
      ? `Unknown field: ${issue.keys.join(', ')}.`
      : `Missing or invalid: ${issue.path.join('.') || 'the body'}.`,
  )
  throw new ApiError(400, code, faults.slice(0, 5).join(' '))
}

export function readInteger(c: Context, name: string, range: { min: number; max: number }) {
  const text = c.req.query(name)
  if (!text) return undefined
  const value = Number(text)
  if (/^\d+$/.test(text) && value >= range.min && value <= range.max) return value
  throw new ApiError(400, 'invalid_request', `${name} must be from ${range.min} to ${range.max}.`)
}

/** Where a list's cursor points. */
export function readOffset(c: Context) {
  const offset = /^from-(\d+)$/.exec(c.req.query('cursor') || 'from-0')?.[1]
  if (offset) return Number(offset)
  throw new ApiError(400, 'invalid_cursor', 'That is not a cursor of this list.')
}

/** The session that the thread headers name. */
export function readThreadId(c: Context) {
  const id = c.req.header('X-Thread-Id')
  if (id && id === c.req.header('X-Session-Id')) return id
  throw new ApiError(400, 'invalid_request', 'Set X-Session-Id and X-Thread-Id to the session id.')
}
