import { PlaygroundError } from '../../base/errors.ts'
import type { AppTarget } from '../../thread/session.ts'
import { isAutoApp } from '../apps.ts'
import type { BackendOptions } from '../backend.ts'
import { headerSafe } from '../header-safe.ts'
import { createHttp, type Http, type HttpRequest } from '../http.ts'
import { keyRefusedError } from '../http-error.ts'
import type { Dialect } from './dialects.ts'

/** The usual limit of a proxy on a request line. */
const longUrl = 8000

export function appQuery(app: AppTarget | undefined, { hasAccounts }: Dialect) {
  return { app: app?.name, application_id: hasAccounts && !isAutoApp(app) ? app?.id : undefined }
}

/** These backends answer with a bare status, so its meaning depends on what was asked. */
function explain(error: PlaygroundError, { path, query, headers }: HttpRequest, keyHeader: string) {
  const reword = (code: PlaygroundError['code'], message: string, hint: string) =>
    new PlaygroundError(code, message, { hint, detail: error.detail, answer: error.answer })
  if (error.code === 'other-launch') return error
  const status = error.answer?.status
  const hasKey = headers?.[keyHeader] !== undefined
  const isForApp = /\/(chat|model|apps)$/.test(path)
  const isLong = new URLSearchParams({ message: query?.message ?? '' }).toString().length > longUrl

  if (status === 414 || status === 431 || (isLong && error.code === 'unreachable')) {
    return reword(
      'bad-input',
      'The message is too long for this backend.',
      'It takes messages in the URL, which holds about 8,000 characters. Shorten it.',
    )
  }
  if (error.code === 'out-of-credit') {
    return reword(error.code, error.message, "Ask the backend's operator to add credit.")
  }
  // The list of public Apps is open to all, so no key would mend this.
  if (status === 401 && !hasKey && path.endsWith('/apps')) return error
  if (status === 401 && !isForApp) {
    return reword(
      'token-required',
      'The backend wants an account token for this.',
      'Add a fresh one under Connection.',
    )
  }
  if (status === 401) {
    return hasKey
      ? keyRefusedError(error)
      : reword(
          'key-required',
          'This App is private, or the backend does not know it.',
          'Add its App key under Connection, or check its name.',
        )
  }
  if (status === 403 && isForApp) {
    return hasKey
      ? reword(
          'key-refused',
          'The App key does not open this App, or there is no such App.',
          "Check the App's name, and the key under Connection.",
        )
      : reword(
          'app-unknown',
          'The backend does not know this App, or keeps it private.',
          'Check its name and key. An App is absent from production until its server_tags include "prod".',
        )
  }
  return error
}

/** Sends only the dialect's own headers, since the front proxy refuses a preflight with any other. */
export function sessionHttp(
  options: BackendOptions,
  dialect: Dialect,
  sessionId: string,
  key: () => string | undefined,
): Http {
  return createHttp(options.url, options.fetch, (request, next) => {
    const needsToken = /^\/api\/(system|secrets|sessions\/|threads\/)/.test(request.path)
    const token =
      dialect.hasAccounts && needsToken ? headerSafe(options.accountToken?.()) : undefined
    const headers = {
      ...Object.fromEntries(dialect.idHeaders.map((name) => [name, sessionId])),
      [dialect.keyHeader]: headerSafe(key()),
      Authorization: token && `Bearer ${token}`,
      ...request.headers,
    }
    const whole = { ...request, headers }
    return next(whole).catch((error) => {
      throw error instanceof PlaygroundError ? explain(error, whole, dialect.keyHeader) : error
    })
  })
}
