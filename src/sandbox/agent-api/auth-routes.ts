import { randomBytes, randomUUID } from 'node:crypto'
import { type Context, Hono } from 'hono'
import { type Address, type Hex, isAddressEqual, verifyMessage } from 'viem'
import { parseSiweMessage } from 'viem/siwe'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import type { Chain } from '../chain/chain.ts'
import { ApiError } from './api-error.ts'
import type { Identities } from './identities.ts'
import { readBody } from './read-request.ts'

type Challenge = { address: Address; chainId: number; origin: string; at: number; used: boolean }

const hourMs = 3_600_000
const challengeMs = 300_000

function pageOrigin(c: Context) {
  const origin = c.req.header('Origin')
  if (!origin) throw new ApiError(403, 'invalid_widget_origin', 'This sign-in is for pages.')
  return origin
}

async function readWallet(c: Context) {
  const { wallet_address: address } = await readBody(
    c,
    z.object({ wallet_address: addressSchema }),
    'invalid_wallet_address',
  )
  const chainSchema = z.object({ chain_id: z.int().check(z.positive()) })
  return { address, chainId: (await readBody(c, chainSchema, 'invalid_chain_id')).chain_id }
}

export function authRoutes(identities: Identities, chain: Chain, guestSignInsPerHour: number) {
  const challenges = new Map<string, Challenge>()
  let guestSignIns: number[] = []

  function newGuest() {
    const now = Date.now()
    guestSignIns = guestSignIns.filter((at) => at > now - hourMs)
    if (guestSignIns.length >= guestSignInsPerHour) {
      const seconds = Math.ceil(((guestSignIns[0] ?? now) + hourMs - now) / 1000)
      throw new ApiError(429, 'rate_limited', 'Too many guest sign-ins.', seconds)
    }
    guestSignIns.push(now)
    return randomUUID()
  }

  async function pageGuest(c: Context) {
    const origin = pageOrigin(c)
    await readBody(c, z.object({}))
    return c.json(identities.issueWidgetToken(newGuest(), origin))
  }

  async function toolGuest(c: Context) {
    if (c.req.header('Origin')) throw new ApiError(403, 'invalid_origin', 'Pages use the widget.')
    if (identities.isSignedIn(c)) throw new ApiError(409, 'session_exists', 'Already signed in.')
    await readBody(c, z.object({}))
    const id = newGuest()
    const token = identities.issueSessionToken(id)
    return c.json({ token, user: { id } }, 200, { 'set-auth-token': token })
  }

  return new Hono()
    .post('/widget/guest', pageGuest)
    .post('/sign-in/anonymous', toolGuest)
    .post('/guest', (c) => (c.req.header('Origin') ? pageGuest(c) : toolGuest(c)))
    .delete('/widget/session', (c) => {
      identities.userOf(c)
      identities.revoke(c)
      return c.body(null, 204)
    })
    .post('/widget/siwe/nonce', async (c) => {
      const origin = pageOrigin(c)
      const nonce = randomBytes(16).toString('hex')
      const at = Date.now()
      challenges.set(nonce, { ...(await readWallet(c)), origin, at, used: false })
      return c.json({
        nonce,
        domain: new URL(origin).host,
        uri: origin,
        issued_at: new Date(at).toISOString(),
        expiration_time: new Date(at + challengeMs).toISOString(),
      })
    })
    .post('/widget/siwe/verify', async (c) => {
      const origin = pageOrigin(c)
      const { address, chainId } = await readWallet(c)
      const proofSchema = z.object({
        message: z.string().check(z.maxLength(4000)),
        signature: z.string(),
      })
      const { message, signature } = await readBody(c, proofSchema, 'invalid_siwe_message')
      const fields = parseSiweMessage(message)
      if (!fields.nonce || !fields.address || fields.version !== '1') {
        throw new ApiError(400, 'invalid_siwe_message', 'This is not an EIP-4361 message.')
      }
      const challenge = challenges.get(fields.nonce)
      if (!challenge || Date.now() > challenge.at + challengeMs) {
        throw new ApiError(401, 'invalid_or_expired_nonce', 'Ask for a new nonce.')
      }
      const agrees =
        [challenge.address, fields.address].every((each) => isAddressEqual(each, address)) &&
        [challenge.chainId, fields.chainId].every((each) => each === chainId) &&
        [challenge.origin, fields.uri].every((each) => each === origin) &&
        fields.domain === new URL(origin).host &&
        fields.issuedAt?.getTime() === challenge.at &&
        fields.expirationTime?.getTime() === challenge.at + challengeMs
      if (!agrees) throw new ApiError(401, 'siwe_message_mismatch', 'The message was changed.')
      const proof = { address, message, signature: signature as Hex }
      // A smart account answers for itself, but only on its own chain.
      const verify = chainId === chain.id ? chain.client.verifyMessage : verifyMessage
      if (!(await verify(proof).catch(() => false))) {
        throw new ApiError(401, 'invalid_siwe_signature', 'That account did not sign this.')
      }
      if (challenge.used) throw new ApiError(409, 'nonce_already_used', 'Ask for a new nonce.')
      challenge.used = true
      const userId = identities.accountFor(address)
      return c.json(identities.issueWidgetToken(userId, origin))
    })
}
