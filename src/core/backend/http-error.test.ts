import { expect, test } from 'vitest'
import { httpError } from './http-error.ts'

const errorOf = (status, body, headers = {}) =>
  httpError(
    new Response(null, { status, headers }),
    typeof body === 'string' ? body : JSON.stringify(body),
  )

test.each([
  [400, 'invalid_request', 'refused', 'refused'],
  [400, 'invalid_cursor', 'bad-cursor', 'refused'],
  [401, 'unauthenticated', 'unauthorized', 'unauthorized'],
  [401, 'invalid_token', 'unauthorized', 'unauthorized'],
  [401, 'invalid_widget_session', 'unauthorized', 'unauthorized'],
  [401, 'app_key_required', 'key-required', 'unauthorized'],
  [401, 'agent_key_required', 'key-required', 'unauthorized'],
  [401, 'wallet_login_not_allowed', 'refused', 'unauthorized'],
  [402, 'payment_required', 'out-of-credit', 'out-of-credit'],
  [402, 'builder_debt', 'builder-debt', 'out-of-credit'],
  [403, 'insufficient_scope', 'forbidden', 'forbidden'],
  [403, 'app_key_not_scoped', 'key-refused', 'forbidden'],
  [403, 'origin_not_allowed', 'forbidden', 'forbidden'],
  [404, 'app_not_found', 'app-unknown', 'no-route'],
  [404, 'session_not_found', 'thread-gone', 'no-route'],
  [408, 'timeout', 'server', 'server'],
  [409, 'app_inactive', 'app-inactive', 'conflict'],
  [409, 'action_conflict', 'conflict', 'conflict'],
  [409, 'no_active_turn', 'conflict', 'conflict'],
  [409, 'execution_conflict', 'conflict', 'conflict'],
  [409, 'request_in_flight', 'in-flight', 'conflict'],
  [409, 'nonce_already_used', 'refused', 'conflict'],
  [410, 'cursor_expired', 'bad-cursor', 'bad-cursor'],
  [410, 'commit_expired', 'conflict', 'bad-cursor'],
  [422, 'backend_rejected', 'refused', 'refused'],
  [429, 'rate_limited', 'rate-limited', 'rate-limited'],
  [502, 'catalog_unavailable', 'server', 'server'],
  [503, 'app_loading', 'app-loading', 'server'],
])('%i %s gives a sentence and a next step in each body', (status, code, withCode, fromProxy) => {
  const coded = [{ error: { code } }, { error: code }, { code, status }, { code }]
  for (const body of [...coded, 'Something broke', '<html>Oops</html>', '']) {
    const error = errorOf(status, body, { 'X-Request-Id': 'r1' })
    expect(error.code).toBe(coded.includes(body) ? withCode : fromProxy)
    for (const words of [error.message, error.hint]) expect(words).toMatch(/^[A-Z][^<]+\.$/)
    expect(error.detail).toMatch(new RegExp(`^HTTP ${status} [^<]*request r1$`))
  }
})

test("the backend's own words go into the details", () => {
  const said = { message: 'No such model', requestId: 'r2' }
  for (const body of [
    { error: { code: 'bad', ...said } },
    { error: 'bad', ...said },
    { code: 'bad', ...said },
  ]) {
    expect(errorOf(400, body).detail).toBe('HTTP 400 · bad · No such model · request r2')
  }
})

test('Retry-After is read as seconds or as a date', () => {
  expect(errorOf(429, '', { 'Retry-After': '600' })).toMatchObject({
    retryAfterMs: 600_000,
    hint: 'Try again in 10 minutes.',
  })
  const date = new Date(Date.now() + 60_000).toUTCString()
  expect(errorOf(503, '', { 'Retry-After': date }).retryAfterMs).toBeGreaterThan(50_000)
  expect(errorOf(503, '', { 'Retry-After': 'soon' }).retryAfterMs).toBeUndefined()
})

test('a redirect says that the backend has moved', () => {
  expect(errorOf(308, '').message).toBe('The backend has moved to another address.')
})

test('a credential that the backend quotes is in no part of the error', () => {
  const response = new Response(null, {
    status: 403,
    headers: { 'X-Request-Id': 'id-planted-key' },
  })
  const { detail } = httpError(response, '{"error":{"message":"Bad planted-key"}}', ['planted-key'])
  expect(detail).toBe('HTTP 403 · Bad [redacted] · request id-[redacted]')
})
