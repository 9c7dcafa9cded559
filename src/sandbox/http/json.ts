import type { Context } from 'hono'
import { stringify } from 'lossless-json'

/** Unlike `c.json`, it can write a `bigint`. */
export const json = (c: Context, body: object) =>
  c.body(`${stringify(body)}`, 200, { 'Content-Type': 'application/json' })
