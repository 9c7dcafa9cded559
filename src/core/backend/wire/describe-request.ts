import { fieldsOf } from '../../base/fields-of.ts'
import { tryParseJson } from '../../base/json.ts'
import { redacted, showRedacted } from '../../base/redact.ts'
import { clip } from './clip.ts'
import { curlCommand } from './curl-command.ts'
import type { Redactor, Sensitive, Template, Variable } from './redactor.ts'
import { wireLimits } from './wire-log.ts'

export interface SentRequest {
  method: string
  url: URL
  headers: Headers
  body: string | undefined
}

export const isSignIn = (url: URL) => url.pathname.includes('/api/auth/')

function variableFor(header: string, url: URL): Variable | undefined {
  if (header === 'authorization') return 'AOMI_TOKEN'
  if (/(app|agent|api)-key$/.test(header)) return 'AOMI_API_KEY'
  // Outside the Agent API, whoever knows a session's id may read it and write to it.
  if (/^x-(session|thread)-id$/.test(header) && !url.pathname.includes('/v1/')) {
    return 'AOMI_SESSION_ID'
  }
  return undefined
}

const bare = (value: string) => value.replace(/^Bearer /i, '')

function fieldsIn(json: string | undefined): Record<string, unknown> {
  return fieldsOf(tryParseJson(json ?? ''))
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : []
}

/** What someone tried in a key's field, and may well write in a message. No issued key looks so. */
const isWord = ([value = '', variable]: Sensitive) =>
  /API_KEY|TOKEN/.test(variable) && /^\p{L}{1,15}$/u.test(value)

/** The credentials of a request: those that outlast it, and those that matter only in its exchange. */
export function credentialsIn({ url, headers, body }: SentRequest, held: Sensitive[]) {
  const { secrets, signature, payloads, client_id } = fieldsIn(body)
  const callback = fieldsIn(url.searchParams.get('message') ?? undefined)
  const all = (value: unknown, variable: Variable) =>
    stringsIn(value).map((text): Sensitive => [text, variable])
  const signed = stringsIn([signature, payloads, fieldsOf(callback.payload).signature])
  const found = [
    ...[...headers].flatMap(([name, value]) => {
      const variable = variableFor(name, url)
      return variable ? all(bare(value), variable) : []
    }),
    ...all(secrets, 'AOMI_SECRET'),
    ...all([client_id, url.searchParams.get('client_id')], 'AOMI_CLIENT_ID'),
    ...all(signed, 'AOMI_SIGNATURE'),
  ]
  const isReplaced = (each: Sensitive) =>
    isWord(each) && found.some(([, variable]) => variable === each[1])
  const known = [...held.filter((each) => !isReplaced(each)), ...found]
  const isOwn = (each: Sensitive) => isWord(each) || /SESSION|SIGNATURE/.test(each[1])
  return { lasting: known.filter((each) => !isOwn(each)), own: known.filter(isOwn) }
}

/** Secrets go by their place in the body, since one may be too short to be found by its value. */
function bodyTemplate(body: string, redactor: Redactor): Template {
  const { secrets, ...rest } = fieldsIn(body)
  if (!secrets) return redactor.sent(body)
  const slots = Object.entries(secrets).flatMap(([name, value], index): Template => {
    const comma = index > 0 ? ',' : ''
    const blank = { variable: 'AOMI_SECRET', credential: String(value) } as const
    return [`${comma}${JSON.stringify(name)}:"`, blank, '"']
  })
  const others = JSON.stringify(rest).slice(1)
  return ['{"secrets":{', ...slots, others === '}' ? '}' : '},', ...redactor.sent(others)]
}

export function showHeaders(headers: Headers, redactor: Redactor): string {
  const isCredential = /(app|agent|api)-key$|token$|cookie|^authorization$/
  const lines = [...headers].map(
    ([name, value]) => `${name}: ${isCredential.test(name) ? redacted : value}`,
  )
  return clip(lines.join('\n'), redactor)
}

/** What the log keeps of a request. */
export function describeRequest(request: SentRequest, redactor: Redactor, pageOrigin?: string) {
  const { method, url } = request
  const path = redactor.sent(url.pathname + url.search)
  const body = request.body ? bodyTemplate(request.body, redactor) : undefined
  const headers = [...request.headers].map(([name, value]): [string, Template] => {
    const variable = variableFor(name, url)
    const scheme = value.slice(0, value.length - bare(value).length)
    return [name, variable ? [scheme, { variable, credential: bare(value) }] : redactor.sent(value)]
  })
  // The browser adds this itself, and a token that a page got works only with it.
  if (pageOrigin && (request.headers.has('authorization') || isSignIn(url))) {
    headers.push(['origin', [pageOrigin]])
  }
  const fits = url.href.length + (request.body?.length ?? 0) <= wireLimits.textCharacters
  return {
    method,
    origin: url.origin,
    path: clip(showRedacted(path), redactor),
    requestHeaders: showHeaders(request.headers, redactor),
    requestBody: body && clip(showRedacted(body), redactor),
    curl: fits ? curlCommand({ method, url: [url.origin, ...path], headers, body }) : undefined,
  }
}
