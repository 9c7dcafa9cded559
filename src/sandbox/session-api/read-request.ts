import type { Context } from 'hono'
import { HTTPException } from 'hono/http-exception'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type * as z from 'zod/mini'

/** A status is all that these backends say of an error. */
export function refuse(status: ContentfulStatusCode): never {
  throw new HTTPException(status)
}

export function parseJson<Value>(text: string, schema: z.ZodMiniType<Value>) {
  try {
    return schema.parse(JSON.parse(text))
  } catch {
    return undefined
  }
}

export async function readBody<Body>(c: Context, schema: z.ZodMiniType<Body>) {
  if (!c.req.header('Content-Type')?.toLowerCase().startsWith('application/json')) refuse(415)
  const text = await c.req.text()
  if (text.length > 2 ** 20) refuse(413)
  return parseJson(text, schema) ?? refuse(400)
}

export function readCount(c: Context, name: string) {
  const text = c.req.query(name)
  if (text === undefined) return Number.POSITIVE_INFINITY
  return /^\d+$/.test(text) ? Number(text) : refuse(400)
}
