import { messageOf, PlaygroundError } from '../../base/errors.ts'
import { httpError, notAnApi } from '../http-error.ts'
import { blockedByBrowser, suspectByName } from './address-rules.ts'
import { type Failure, failed, inapplicable, passed, type Report, unchecked } from './report.ts'

export interface NetworkOptions {
  url: string
  /** Absent on the command line, where CORS does not apply. */
  pageOrigin?: string | undefined
  fetch: typeof fetch
  probeTimeoutMs?: number
}

/** Every protocol has one of these, and a backend may add CORS headers only to routes that it has. */
const paths = ['/v1/agent/sessions', '/api/thread/apps', '/api/session/apps', '/api/control/apps']

const isTimeout = (error: unknown) => error instanceof DOMException && error.name === 'TimeoutError'
const isRedirect = ({ type, status }: Response) =>
  type === 'opaqueredirect' || (status >= 300 && status < 400)
const isWebPage = ({ headers }: Response) => /html/.test(headers.get('Content-Type') ?? '')

/** The first answer that the caller is allowed to see, or else why the last try failed. */
async function probe(options: NetworkOptions, init: RequestInit = {}) {
  const { url, fetch: send, probeTimeoutMs = 10_000 } = options
  let cause: unknown
  for (const path of paths) {
    try {
      const response = await send(`${url}${path}`, {
        headers: [],
        credentials: 'omit',
        redirect: 'manual',
        // A browser would remember a permanent redirect after it has been lifted.
        cache: 'no-store',
        signal: AbortSignal.timeout(probeTimeoutMs),
        ...init,
      })
      void response.body?.cancel().catch(() => {})
      return { response }
    } catch (error) {
      cause = error
      if (isTimeout(error)) break
    }
  }
  return { cause }
}

function silence({ url, pageOrigin }: NetworkOptions, cause: unknown): Failure {
  if (cause instanceof PlaygroundError) return failed(cause)
  const { host } = new URL(url)
  const message = isTimeout(cause)
    ? `${host} did not answer in time.`
    : `Nothing answers at ${host}.`
  const hint = 'Check that the backend is running, and that the host and port are right.'
  const detail = messageOf((cause instanceof Error && cause.cause) || cause)
  return failed(
    new PlaygroundError('unreachable', message, { hint, detail, cause }),
    pageOrigin && !isTimeout(cause)
      ? "The browser can't tell a closed port from an unknown name, a bad certificate or a blocked request. Open the address in a tab to see which it is."
      : undefined,
  )
}

function corsRefusal(url: string, message: string, pageOrigin: string, doubt?: string): Failure {
  const hint = `Have it allow ${pageOrigin}, or reach it through the local proxy.`
  const error = new PlaygroundError('forbidden', message, { hint })
  return suspectByName(url) ?? { ...failed(error, doubt), proxyHelps: true }
}

/** Finds out whether anything is there, and whether a page may talk to it. Sends no credentials. */
export async function checkNetwork(options: NetworkOptions): Promise<Report> {
  const { url, pageOrigin } = options
  const blocked = blockedByBrowser(url, pageOrigin)
  if (blocked) return { reach: blocked }

  const reach = passed(`${new URL(url).host} answers.`)
  const plain = await probe(options)
  if (!plain.response) {
    if (!pageOrigin || isTimeout(plain.cause)) return { reach: silence(options, plain.cause) }
    // This succeeds on any answer, readable or not. Browsers allow it only if it follows redirects.
    const blind = await probe(options, { mode: 'no-cors', redirect: 'follow' })
    if (!blind.response) return { reach: silence(options, blind.cause) }
    const doubt =
      "The browser hides the answer, so it can't tell this from a web page that is no API, or from a retired host that redirects. Open the address in a tab to rule those out."
    const message = 'The server answers, but CORS keeps this page from reading it.'
    return { reach, cors: corsRefusal(url, message, pageOrigin, doubt) }
  }
  if (isRedirect(plain.response)) {
    const doubt =
      'The redirect was not followed, so a retired host and a login page look alike. Open the address in a tab to see where it leads.'
    return { reach: failed(httpError(plain.response, ''), doubt) }
  }
  if (!pageOrigin) return { reach, cors: inapplicable('Only browsers enforce it.') }

  // Every protocol allows this header, and it makes the browser ask first, as chat does.
  const preflighted = await probe(options, { headers: [['X-Session-Id', crypto.randomUUID()]] })
  if (preflighted.response) return { reach, cors: passed('It lets this page call it.') }
  if (isTimeout(preflighted.cause))
    return { reach, cors: failed(silence(options, preflighted.cause).error) }
  if (plain.response.status >= 500 || plain.response.status === 429) {
    // A failing gateway refuses a preflight as it does everything else.
    return { reach: failed(httpError(plain.response, '')) }
  }
  if (isWebPage(plain.response)) {
    return { reach, cors: unchecked('There is no API to try it on.'), protocol: failed(notAnApi()) }
  }
  const message = 'Plain requests pass, but the CORS preflight that chat needs is refused.'
  return { reach, cors: corsRefusal(url, message, pageOrigin) }
}
