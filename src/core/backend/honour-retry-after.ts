import { fieldsOf } from '../base/fields-of.ts'
import { tryParseJson } from '../base/json.ts'
import { readText } from '../base/read-text.ts'
import { sleep } from '../base/sleep.ts'
import { httpError, retryAfterMs } from './http-error.ts'

/** Well inside the shortest deadline of any request, which is ten seconds. */
const longestWaitMs = 6000
/** A longer pause on turns is a quota, which must not keep a running turn from being read. */
const quotaMs = 60_000

interface Hold {
  until: number
  status: number
  code: string | undefined
}

/** The names under which a request can be held back. */
function scopesOf(...[input, init]: Parameters<typeof fetch>) {
  const { pathname, searchParams } = new URL(input instanceof Request ? input.url : input)
  const body = fieldsOf(typeof init?.body === 'string' ? tryParseJson(init.body) : undefined)
  const app = body.app ?? body.agent ?? body.applicationId ?? searchParams.get('app')
  return { backend: '', route: pathname, app: `${pathname} ${app}` }
}

/**
 * Makes the gate for one backend. After a 429 or 503 with `Retry-After`, a request waits out a short
 * pause, and in a long one is given the same refusal, with the time that is left, and is not sent.
 */
export function honourRetryAfter(send: typeof fetch = fetch): typeof fetch {
  const holds = new Map<string, Hold>()

  async function noteRefusal(response: Response, request: Parameters<typeof fetch>) {
    const { status } = response
    const waitMs = retryAfterMs(response.headers.get('Retry-After'))
    if (!waitMs || (status !== 429 && status !== 503)) return
    const scopes = scopesOf(...request)
    const until = Date.now() + waitMs
    const error = httpError(response, await readText(response.clone()).catch(() => ''))
    const isQuota =
      status === 429 &&
      (scopes.route.includes('/api/auth/') || (scopes.route.endsWith('/chat') && waitMs > quotaMs))
    const wide = isQuota ? scopes.route : scopes.backend
    const scope = error.code === 'app-loading' ? scopes.app : wide
    if (until > (holds.get(scope)?.until ?? 0)) {
      holds.set(scope, { until, status, code: error.answer?.code })
    }
  }

  return async (input, init) => {
    const patience = Date.now() + longestWaitMs
    const longestHold = () =>
      Object.values(holds.size > 0 ? scopesOf(input, init) : {})
        .flatMap((scope) => holds.get(scope) ?? [])
        .sort((a, b) => b.until - a.until)
        .find(({ until }) => until > Date.now())

    for (let hold = longestHold(); hold; hold = longestHold()) {
      const { until, status, code } = hold
      if (until > patience) {
        const message = 'Not sent, because the backend asked for a pause.'
        const headers = { 'Retry-After': `${Math.ceil((until - Date.now()) / 1000)}` }
        return Response.json({ error: { code, message } }, { status, headers })
      }
      await sleep(until - Date.now(), init?.signal ?? undefined)
      init?.signal?.throwIfAborted()
    }
    const response = await send(input, init)
    await noteRefusal(response, [input, init])
    return response
  }
}
