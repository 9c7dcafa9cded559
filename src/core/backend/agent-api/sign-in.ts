import * as z from 'zod/mini'
import { toAddress } from '../../base/address.ts'
import { hasCode, PlaygroundError } from '../../base/errors.ts'
import { idSchema, lenient, maybe } from '../../base/schemas.ts'
import type { Identity, SignInWallet } from '../backend.ts'
import type { Http } from '../http.ts'
import { toMilliseconds } from './read-event.ts'

const tokenSchema = z.pipe(
  z.object({
    access_token: z.string(),
    expires_at: maybe(z.number()),
    user: z.object({ id: idSchema }),
  }),
  z.transform(
    ({ access_token, expires_at, user }): Identity => ({
      userId: user.id,
      token: access_token,
      expiresAt: expires_at && toMilliseconds(expires_at),
    }),
  ),
)

/** Later backends keep the first path only as an alias, and may drop it. */
async function postToEither(http: Http, path: string) {
  const post = (path: string) => ({ method: 'POST' as const, path, body: {} })
  return http.open(post(path)).catch((error) => {
    if (!hasCode(error, 'no-route')) throw error
    return http.open(post('/api/auth/guest'))
  })
}

export async function signInFromPage(http: Http): Promise<Identity> {
  return http.read(await postToEither(http, '/api/auth/widget/guest'), tokenSchema)
}

/** A caller with no origin gets a session bearer, in the body or in a header. */
export async function signInFromNode(http: Http): Promise<Identity> {
  const response = await postToEither(http, '/api/auth/sign-in/anonymous')
  const header = response.headers.get('set-auth-token')
  const { token, user } = await http.read(
    response,
    z.object({
      token: header ? z.catch(z.string(), header) : z.string(),
      user: lenient(z.object({ id: idSchema })),
    }),
  )
  return { userId: user?.id ?? crypto.randomUUID(), token }
}

const timestampSchema = z.iso.datetime({ offset: true })

const challengeSchema = z.object({
  nonce: z.string().check(z.regex(/^[\w-]{8,}$/)),
  domain: z.string(),
  uri: z.string(),
  issued_at: timestampSchema,
  expiration_time: timestampSchema,
})

export async function signInWithWallet(
  http: Http,
  { address: given, chainId, signMessage }: SignInWallet,
  pageOrigin: string | undefined,
): Promise<Identity> {
  const address = toAddress(given)
  const wallet = { wallet_address: address, chain_id: chainId }
  const { nonce, domain, uri, issued_at, expiration_time } = await http.json(
    { method: 'POST', path: '/api/auth/widget/siwe/nonce', body: wallet },
    challengeSchema,
  )
  // A signature for another site's domain would sign the backend in to that site as the user.
  if (!pageOrigin || uri.replace(/\/$/, '') !== pageOrigin || domain !== new URL(pageOrigin).host) {
    throw new PlaygroundError('refused', 'The backend asked to sign in to a different site.', {
      hint: 'Nothing was signed. Check the backend URL.',
      detail: `${domain} · ${uri}`,
    })
  }
  // viem's builder would respell the timestamps, which the backend compares as text.
  const message = [
    `${domain} wants you to sign in with your Ethereum account:`,
    address,
    '',
    'Sign in to Aomi.',
    '',
    `URI: ${uri}`,
    'Version: 1',
    `Chain ID: ${chainId}`,
    `Nonce: ${nonce}`,
    `Issued At: ${issued_at}`,
    `Expiration Time: ${expiration_time}`,
  ].join('\n')
  const body = { message, signature: await signMessage(message), ...wallet }
  const path = '/api/auth/widget/siwe/verify'
  return { ...(await http.json({ method: 'POST', path, body }, tokenSchema)), address }
}
