import { isUtf8 } from 'node:buffer'
import type { IncomingHttpHeaders } from 'node:http'
import { stringifyJson, tryParseJson } from '#core/base/json.ts'
import type { Params, TapedRequest, TapedResponse } from './section.ts'

/** `target` is the path and the query, as they were sent. */
export type Asked = { method: string; target: string; headers: IncomingHttpHeaders; body: Buffer }
export type Answered = { status: number; headers: Record<string, string | string[]>; body: Buffer }
type Hide = (text: string) => string

/** The headers that an App may act on. The rest name a server, a moment or a session. */
const tellingHeader = /^(content-type|content-range|retry-after|link)$|total|count$|page|cursor/

function tapeBody(body: Buffer, hide: Hide): Pick<TapedResponse, 'json' | 'text' | 'base64'> {
  if (body.length === 0) return {}
  if (!isUtf8(body)) {
    return { base64: Buffer.from(hide(body.toString('latin1')), 'latin1').toString('base64') }
  }
  const text = hide(body.toString())
  const json = tryParseJson(text)
  return json === undefined ? { text } : { json }
}

function tapeParams(encoded: string, hide: Hide): Params {
  const params = new Map<string, string | string[]>()
  for (const [name, value] of new URLSearchParams(hide(encoded))) {
    const before = params.get(name)
    params.set(name, before === undefined ? hide(value) : [before, hide(value)].flat())
  }
  return Object.fromEntries(params)
}

/** `base` is the path of the vendor's URL. */
export function tapeRequest(asked: Asked, base: string, hide: Hide): TapedRequest {
  const [, whole = '', query] = /^([^?]*)\??(.*)$/s.exec(asked.target) ?? []
  const root = base.replace(/\/$/, '')
  const path = `${whole}/`.startsWith(`${root}/`) ? whole.slice(root.length) : `..${whole}`
  const isForm = asked.headers['content-type']?.startsWith('application/x-www-form-urlencoded')
  return {
    method: asked.method,
    path: hide(path).replace(/%5Bredacted%5D/gi, decodeURIComponent),
    ...(query && { query: tapeParams(query, hide) }),
    ...(isForm ? { form: tapeParams(asked.body.toString(), hide) } : tapeBody(asked.body, hide)),
  }
}

export function tapeResponse({ status, headers, body }: Answered, hide: Hide): TapedResponse {
  const kept = Object.entries(headers).flatMap(([name, value]) =>
    tellingHeader.test(name) && /^[\w-]+$/.test(name) ? [[name, hide(String(value))]] : [],
  )
  return { status, headers: Object.fromEntries(kept), ...tapeBody(body, hide) }
}

export function playResponse({
  status,
  headers = {},
  json,
  text,
  base64,
}: TapedResponse): Answered {
  const written = json === undefined ? text : stringifyJson(json)
  const body = written === undefined ? Buffer.from(base64 ?? '', 'base64') : Buffer.from(written)
  return { status, headers, body }
}

type Leaf = { path: string; name: string; value: string; isText: boolean }

/** Every plain value in some JSON, in an order that does not depend on the order of its keys. */
export function leavesOf(data: unknown, path = '', name = ''): Leaf[] {
  const isBranch = data instanceof Object && !('isLosslessNumber' in data)
  const entries = isBranch ? Object.entries(data) : []
  if (entries.length === 0) {
    const isText = typeof data === 'string'
    return [{ path, name, isText, value: isText ? data : stringifyJson(data) }]
  }
  if (Array.isArray(data)) return data.flatMap((item, at) => leavesOf(item, `${path}[${at}]`, name))
  return entries
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([key, inner]) => leavesOf(inner, path ? `${path}.${key}` : key, key))
}
