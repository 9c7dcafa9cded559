import * as z from 'zod/mini'
import { hasCode, messageOf, PlaygroundError } from '../base/errors.ts'
import { tryParseJson } from '../base/json.ts'
import { readText } from '../base/read-text.ts'
import { httpError, notAnApi } from './http-error.ts'

export interface HttpRequest {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE'
  path: string
  query?: Record<string, string | undefined>
  headers?: Record<string, string | undefined>
  body?: unknown
  /** In place of `body`: JSON that is sent as it was written. */
  bodyText?: string
  /** A status that is an answer like any other, for the caller to read. */
  expects?: number
  /** Values in the body that no error may repeat. */
  secrets?: string[]
  signal?: AbortSignal | undefined
  /** `Infinity` for a stream. */
  timeoutMs?: number
}

export interface Http {
  /** Resolves with a successful response whose body is still unread. */
  open(request: HttpRequest): Promise<Response>
  read<Schema extends z.ZodMiniType>(response: Response, schema: Schema): Promise<z.infer<Schema>>
  text(request: HttpRequest): Promise<string>
  json<Schema extends z.ZodMiniType>(request: HttpRequest, schema: Schema): Promise<z.infer<Schema>>
}

/** Wraps each request, to add credentials or to watch for their refusal. */
type Around = (
  request: HttpRequest,
  next: (request: HttpRequest) => Promise<Response>,
) => Promise<Response>

const defaultTimeoutMs = 30_000

function given(record: Record<string, string | undefined> = {}) {
  return Object.entries(record).filter((entry): entry is [string, string] => entry[1] !== undefined)
}

export function unreachable(baseUrl: string, cause: unknown): PlaygroundError {
  if (cause instanceof PlaygroundError && cause.code === 'unreachable') return cause
  return new PlaygroundError('unreachable', `${new URL(baseUrl).host} did not answer.`, {
    hint: 'Check that the backend is running, that the URL is right, and that it allows this page.',
    detail: messageOf(cause),
    cause,
  })
}

/** Requests to one backend. Every failure comes out as a `PlaygroundError`. */
export function createHttp(
  baseUrl: string,
  send: typeof fetch = fetch,
  around: Around = (request, next) => next(request),
): Http {
  const fail = (cause: unknown): never => {
    throw hasCode(cause, 'too-large') ? cause : unreachable(baseUrl, cause)
  }

  async function exchange(request: HttpRequest): Promise<Response> {
    const { method = 'GET', signal, timeoutMs = defaultTimeoutMs } = request
    const body = request.bodyText ?? JSON.stringify(request.body)
    const query = new URLSearchParams(given(request.query)).toString()
    const contentType = body === undefined ? undefined : 'application/json'
    const deadline = Number.isFinite(timeoutMs) ? AbortSignal.timeout(timeoutMs) : undefined
    const response = await send(`${baseUrl}${request.path}${query && `?${query}`}`, {
      method,
      headers: given({ 'Content-Type': contentType, ...request.headers }),
      body: body ?? null,
      credentials: 'omit',
      // Following a redirect would carry the App key to whichever origin it names.
      redirect: 'manual',
      signal:
        (signal && deadline ? AbortSignal.any([signal, deadline]) : (signal ?? deadline)) ?? null,
    }).catch(fail)
    if (response.ok || response.status === request.expects) return response
    // A backend may quote what it refuses, and an error's text gets copied into bug reports.
    const sent = given(request.headers).flatMap(([name, value]) =>
      /key$|^authorization$/i.test(name) ? value.replace(/^Bearer /, '') : [],
    )
    const said = await readText(response).catch(fail)
    throw httpError(response, said, [...sent, ...(request.secrets ?? [])])
  }

  const open = (request: HttpRequest) => around(request, exchange)

  const read: Http['read'] = async (response, schema) => {
    const value = tryParseJson(await readText(response).catch(fail))
    if (value === undefined) throw notAnApi()
    const parsed = schema.safeParse(value)
    if (parsed.success) return parsed.data
    throw new PlaygroundError('malformed', 'The backend sent an answer that cannot be read.', {
      hint: 'Try again. If it persists, the backend may speak another version of the protocol.',
      detail: z.prettifyError(parsed.error),
    })
  }

  return {
    open,
    read,
    text: async (request) => readText(await open(request)).catch(fail),
    json: async (request, schema) => read(await open(request), schema),
  }
}
