import * as z from 'zod/mini'
import { endOfString } from '#core/base/json.ts'
import type { ToolAnswer } from '../plugin.ts'

const present = z.custom((value) => value !== undefined)
const envelope = z.union([
  z.object({ status: z.literal('ready'), result: z.object({ Err: z.string() }) }),
  z.object({ status: z.literal('ready'), result: z.object({ Ok: present }) }),
  z.object({
    status: z.literal('async_queued'),
    execution_id: z.number().check(z.gte(0), z.refine(Number.isInteger)),
  }),
  z.object({ status: z.literal('update'), value: present, has_more: z.boolean() }),
  z.object({ status: z.literal('error'), message: z.string() }),
  z.object({ status: z.enum(['pending', 'canceled', 'not_found']) }),
])

export type ToolProgress =
  | { kind: 'done'; answer: ToolAnswer }
  | { kind: 'queued'; executionId: bigint }
  | { kind: 'update'; json: string }
  | { kind: 'pending' }

/** Reads what starting or polling a tool gave. A value is cut from the text, and so stays exact. */
export function readAnswer(tool: string, text: string | null): ToolProgress {
  const failed = (error: string): ToolProgress => ({ kind: 'done', answer: { ok: false, error } })
  const gave = (json: string): ToolProgress => ({ kind: 'done', answer: { ok: true, json } })
  if (text === null) return failed(`${tool} gave no answer: the plugin returned a null pointer.`)
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch {
    return failed(`${tool} gave an answer that is not JSON: ${excerpt(text)}`)
  }
  const { data } = envelope.safeParse(json)
  switch (data?.status) {
    case undefined:
      return failed(`${tool} gave JSON that is not an answer of Aomi's SDK: ${excerpt(text)}`)
    case 'ready':
      if ('Err' in data.result) return failed(data.result.Err)
      return gave(member(member(text, 'result'), 'Ok'))
    case 'async_queued':
      return { kind: 'queued', executionId: BigInt(member(text, 'execution_id')) }
    case 'update': {
      const value = member(text, 'value')
      return data.has_more ? { kind: 'update', json: value } : gave(value)
    }
    case 'pending':
      return { kind: 'pending' }
    case 'error':
      return failed(data.message)
    case 'canceled':
      return failed(`The plugin cancelled ${tool}.`)
    case 'not_found':
      return failed(`The plugin lost track of ${tool} before it answered.`)
  }
}

const excerpt = (text: string) => JSON.stringify(text.slice(0, 200))

/** The text of a member that a valid JSON object is known to have. */
function member(object: string, key: string): string {
  let found = ''
  let depth = 0
  let keyStart = 0
  let valueStart = 0
  for (let at = 0; at < object.length; at++) {
    const char = object[at]
    if (char === '"') at = endOfString(object, at)
    else if (char === '{' || char === '[') {
      if (++depth === 1) keyStart = at + 1
    } else if (depth > 1) {
      if (char === '}' || char === ']') depth--
    } else if (char === ':') valueStart = at + 1
    else if (char === ',' || char === '}') {
      const name = JSON.parse(object.slice(keyStart, valueStart - 1))
      if (name === key) found = object.slice(valueStart, at).trim()
      keyStart = at + 1
    }
  }
  return found
}
