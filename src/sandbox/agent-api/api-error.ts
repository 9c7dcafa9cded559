import type { Context } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'

export class ApiError extends Error {
  override name = 'ApiError'
  readonly status: ContentfulStatusCode
  readonly code: string
  readonly retryAfterSeconds: number | undefined

  constructor(status: ContentfulStatusCode, code: string, message: string, retryAfter?: number) {
    super(message)
    this.status = status
    this.code = code
    this.retryAfterSeconds = retryAfter
  }
}

/** Aomi's route families each have their own error body, and a client must read them all. */
export function errorResponse(error: Error, c: Context) {
  const { status, code, message, retryAfterSeconds } =
    error instanceof ApiError ? error : new ApiError(500, 'internal_error', error.message)
  if (retryAfterSeconds) c.header('Retry-After', `${retryAfterSeconds}`)
  if (c.req.path.startsWith('/api/auth/')) return c.json({ error: code }, status)
  if (c.req.path.startsWith('/api/commits/')) return c.json({ code, status }, status)
  return c.json({ error: { code, message, requestId: c.get('requestId') } }, status)
}
