import { createSiweMessage } from 'viem/siwe'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startSandbox } from '../start-sandbox.ts'
import { sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile()
const sessions = (user, headers = {}) =>
  user.request('GET', '/v1/agent/sessions', undefined, headers)

async function siweProof(user, changes = {}, signer = user.account) {
  const wallet = { wallet_address: user.address, chain_id: 1 }
  const { body } = await user.request('POST', '/api/auth/widget/siwe/nonce', wallet)
  const message = createSiweMessage({
    ...body,
    address: user.address,
    chainId: 1,
    version: '1',
    statement: 'Sign in to Aomi.',
    issuedAt: new Date(body.issued_at),
    expirationTime: new Date(body.expiration_time),
    ...changes,
  })
  return { ...wallet, message, signature: await signer.signMessage({ message }) }
}

test('a page token works only from its origin, until it is revoked', async () => {
  const user = await visit(sandbox)
  expect((await sessions(user)).status).toBe(200)
  for (const Origin of ['http://localhost:1', undefined]) {
    expect((await sessions(user, { Origin })).body.error.code).toBe('invalid_widget_session')
  }
  await user.request('DELETE', '/api/auth/widget/session')
  expect((await sessions(user)).status).toBe(401)
})

test('a tool with no origin signs in anonymously, and pages cannot use its token', async () => {
  const user = await visit(sandbox)
  const signIn = (path, headers = {}) =>
    user.request('POST', path, {}, { Origin: undefined, ...headers })
  expect((await signIn('/api/auth/widget/guest')).body.error).toBe('invalid_widget_origin')
  const Authorization = `Bearer ${(await signIn('/api/auth/sign-in/anonymous')).body.token}`
  expect((await sessions(user, { Authorization, Origin: undefined })).status).toBe(200)
  expect((await sessions(user, { Authorization })).status).toBe(401)
  expect((await signIn('/api/auth/guest', { Authorization })).body.error).toBe('session_exists')
})

test('a wallet signs in to the same account each time, once for each nonce', async () => {
  const user = await visit(sandbox)
  const verify = async (proof) =>
    (await user.request('POST', '/api/auth/widget/siwe/verify', proof)).body
  const proof = await siweProof(user)
  const { id } = (await verify(proof)).user
  expect((await verify(await siweProof(user))).user.id).toBe(id)
  expect((await verify(proof)).error).toBe('nonce_already_used')
  const elsewhere = await siweProof(user, { domain: 'localhost:1' })
  expect((await verify(elsewhere)).error).toBe('siwe_message_mismatch')
  const forged = await siweProof(user, {}, (await visit(sandbox)).account)
  expect((await verify(forged)).error).toBe('invalid_siwe_signature')
})

test('guests are limited and their tokens expire', { timeout: 20_000 }, async () => {
  const strict = await startSandbox({ guestSignInsPerHour: 1, tokenSeconds: 1 })
  onTestFinished(strict.stop)
  const user = await visit(strict)
  expect(user.guest.status).toBe(200)
  const { guest } = await visit(strict)
  expect([guest.status, guest.body]).toEqual([429, { error: 'rate_limited' }])
  expect(Number(guest.headers.get('Retry-After'))).toBeGreaterThan(3500)
  await vi.waitFor(async () => expect((await sessions(user)).status).toBe(401), 5000)
})

test('only a wallet account fills secret slots, and no value comes back', async () => {
  const user = await visit(sandbox)
  const path = '/v1/account/apps/4/secrets'
  expect((await user.request('GET', path)).body.error.code).toBe('insufficient_scope')
  const { body } = await user.request('POST', '/api/auth/widget/siwe/verify', await siweProof(user))
  user.standing.Authorization = `Bearer ${body.access_token}`
  const status = (configured) => ({
    application_id: 4,
    app: 'treasury',
    ready: true,
    missing_required: [],
    slots: [
      {
        name: 'PAYROLL_API_KEY',
        description: expect.any(String),
        required: false,
        user_own: true,
        configured,
        app_provided: false,
      },
    ],
  })
  expect((await user.request('POST', path, { secrets: { OTHER: 'x' } })).status).toBe(400)
  const saved = await user.request('POST', path, { secrets: { PAYROLL_API_KEY: 'planted' } })
  expect(saved.body).toEqual(status(true))
  await user.request('DELETE', `${path}/PAYROLL_API_KEY`)
  expect((await user.request('GET', path)).body).toEqual(status(false))
})
