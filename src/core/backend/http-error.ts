import type { Address } from 'viem'
import * as z from 'zod/mini'
import { type ErrorCode, PlaygroundError } from '../base/errors.ts'
import { shortHex } from '../base/format.ts'
import { tryParseJson } from '../base/json.ts'
import { redact } from '../base/redact.ts'
import { lenient } from '../base/schemas.ts'

type Wording = [code: ErrorCode, message: string, hint: string]

const outOfCredit: Wording = [
  'out-of-credit',
  'This account is out of credit.',
  'Sign in with a wallet whose Aomi account has credit, or top it up.',
]
const badCursor: Wording = [
  'bad-cursor',
  'The backend no longer knows our place in this thread.',
  'Reload to read the thread from its start.',
]
const badSignIn: Wording = [
  'refused',
  'The backend did not accept the sign-in.',
  'Some backends take no signature from a smart account. Sign in with an ordinary account, or go on as a guest.',
]
const notAnApiWording: Wording = [
  'not-an-api',
  'The backend answered with a web page, not with data.',
  'Check that the URL is an Aomi backend, and that no proxy or login page stands in front of it.',
]

// biome-ignore format: a table reads best with one row to a line
const byCode = new Map<string, Wording>(Object.entries({
  app_key_required: ['key-required', 'This App is private.', 'Add its App key under Connection.'],
  app_key_not_scoped: ['key-refused', 'The App key does not open this App.', 'Use a key that was issued for it, under Connection.'],
  app_not_found: ['app-unknown', 'The backend does not know this App.', 'Check its name or id. An App is absent from production until its server_tags include "prod".'],
  app_inactive: ['app-inactive', 'This App is not active.', 'Activate a release of it, or pick another App.'],
  app_loading: ['app-loading', 'This App is still starting, so nothing was sent.', 'Try again in a moment.'],
  builder_debt: ['builder-debt', "The App's builder owes Aomi for its use.", 'The builder has to pay. Topping up your own account will not help.'],
  payment_required: outOfCredit,
  insufficient_scope: ['forbidden', 'This sign-in is not allowed to do that.', 'Sign in with a wallet, under Connection.'],
  origin_not_allowed: ['forbidden', 'This App does not accept requests from this page.', "Add this page's origin to its allowed origins."],
  invalid_widget_origin: ['forbidden', 'The backend does not let this page sign in.', 'Open the playground on localhost or over HTTPS.'],
  session_not_found: ['thread-gone', 'The backend no longer has this thread.', 'It stays readable here. Start a new thread to go on.'],
  invalid_cursor: badCursor,
  cursor_expired: badCursor,
  no_active_turn: ['conflict', 'The turn had already ended.', 'Send a new message to go on.'],
  execution_conflict: ['conflict', 'The App is still busy with something else.', 'Wait for it to finish, or stop it.'],
  action_conflict: ['conflict', 'The request changed before our answer arrived.', 'Review it again.'],
  request_in_flight: ['in-flight', 'The backend is still working on this request.', 'Try again in a moment. It will not run twice.'],
  backend_rejected: ['refused', 'The backend refused the request.', 'Its reason is in the details.'],
  catalog_unavailable: ['server', 'The list of Apps is unavailable.', "Try again, or type an App's name."],
  invalid_or_expired_nonce: ['refused', 'The sign-in message expired before it was signed.', 'Sign in again.'],
  nonce_already_used: ['refused', 'The sign-in message had been used already.', 'Sign in again.'],
  proxy_target_unreachable: ['unreachable', 'The proxy cannot reach its backend.', 'Check the URL that was given to --proxy, and that the backend is running.'],
  proxy_plain_http: ['refused', 'The proxy does not carry a key over plain http.', 'Give --proxy an https URL.'],
  proxy_wrong_path: ['refused', 'The proxy now serves another backend.', 'Open the page again from the address that the command printed.'],
  launch_token_required: ['other-launch', "This sandbox runs a builder's own App, and answers only the page that it was started with.", 'If it was restarted, reload this page. Otherwise open the address that it printed.'],
  tool_not_runnable: ['unsupported', "A scripted App's tools run only in its chat.", 'Load an App of your own with --plugin to run its tools one at a time.'],
  sandbox_chain_stopped: ['chain', "The sandbox's chain has stopped.", 'Stop the playground in its terminal and start it again.'],
  commit_expired: ['conflict', 'The request has expired.', 'Ask the App for a new one.'],
  commit_signature_invalid: ['refused', "The backend does not take the signature for the account's.", 'Check the account in your wallet, then ask the App again.'],
  wallet_login_not_allowed: ['refused', 'This wallet may not sign in to this backend.', "Aomi takes no agent wallet, and none that was linked only to transact. Use another wallet, or go on as a guest."],
  siwe_message_mismatch: badSignIn,
  invalid_siwe_signature: badSignIn,
} satisfies Record<string, Wording>))

// biome-ignore format: a table reads best with one row to a line
const byStatus: Record<number, Wording> = {
  400: ['refused', 'The backend did not accept the request.', 'Its reason is in the details.'],
  401: ['unauthorized', 'The backend wants a login for something that Aomi leaves open.', 'Check that the URL is an Aomi backend, and that no gateway or login page stands in front of it.'],
  402: outOfCredit,
  403: ['forbidden', 'The backend refused access.', "Check the App's name or id, and its key."],
  404: ['no-route', 'The backend has nothing at that address.', "Check the backend's URL, and the App's name or id."],
  405: ['no-route', 'The backend does not take that request.', "Check the backend's URL."],
  408: ['server', 'The backend timed out.', 'Try again.'],
  409: ['conflict', 'The request no longer fits what the backend holds.', 'Look at the thread again, then retry.'],
  410: badCursor,
  429: ['rate-limited', 'The backend is limiting requests.', 'Wait a little, then try again.'],
  501: ['no-route', 'The backend does not offer that.', "Check the backend's URL."],
}

const moved: Wording = [
  'moved',
  'The backend has moved to another address.',
  'Connect to its new URL. Redirects are not followed, so that a key cannot go astray.',
]
const serverFault: Wording = ['server', 'The backend ran into an error.', 'Try again in a moment.']
const refused: Wording = ['refused', 'The backend refused the request.', 'See the details.']

const text = lenient(z.string())
const faultSchema = z.object({ code: text, message: text, requestId: text })
const bodySchema = z.extend(faultSchema, { error: lenient(z.union([z.string(), faultSchema])) })

const worded = ([code, message, hint]: Wording) => new PlaygroundError(code, message, { hint })
export const notAnApi = () => worded(notAnApiWording)

function wordingFor({ status }: Response, code: string | undefined): Wording {
  const known = byCode.get(code?.replace(/^agent_/, 'app_') ?? '') ?? byStatus[status]
  if (known) return known
  // A browser hides an unfollowed redirect behind status 0.
  if (status < 400) return moved
  return status >= 500 ? serverFault : refused
}

export function retryAfterMs(header: string | null): number | undefined {
  if (header === null) return undefined
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return ms >= 0 ? ms : undefined
}

/** Puts a failed response into words, whichever of Aomi's error bodies it has. */
export function httpError(
  response: Response,
  bodyText: string,
  credentials: string[] = [],
): PlaygroundError {
  const body = bodySchema.safeParse(tryParseJson(bodyText)).data
  const fault: z.infer<typeof faultSchema> | undefined =
    typeof body?.error === 'string' ? { ...body, code: body.error } : (body?.error ?? body)
  const isPage = bodyText.trimStart().startsWith('<')
  const [code, message, hint] = wordingFor(response, fault?.code)
  const wait = retryAfterMs(response.headers.get('Retry-After'))
  const requestId = response.headers.get('X-Request-Id') ?? fault?.requestId
  const plainText = isPage ? undefined : bodyText
  const said = fault ? fault.message : plainText
  const seconds = Math.ceil((wait ?? 0) / 1000)
  const waitText = seconds > 90 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`
  return new PlaygroundError(code, message, {
    hint:
      (code === 'rate-limited' || code === 'server') && seconds > 0
        ? `Try again in ${waitText}.`
        : hint,
    detail: [`HTTP ${response.status}`, fault?.code, said, requestId && `request ${requestId}`]
      .flatMap((part) => (part ? redact(part, credentials).slice(0, 300) : []))
      .join(' · '),
    retryAfterMs: wait,
    answer: { status: response.status, code: fault?.code },
  })
}

/** A backend answers a key that it does not know as if none had been sent. */
export function keyRefusedError(refusal?: PlaygroundError): PlaygroundError {
  return new PlaygroundError('key-refused', 'The backend refused the App key.', {
    hint: 'Copy it again under Connection, and check that it was issued for this App and backend.',
    detail: refusal?.detail,
    answer: refusal?.answer,
  })
}

/** Only who sent a token, or has lost one, knows that a sign-in has ended. A 401 alone does not say so. */
export function signedOutError(wallet: Address | undefined, refusal?: PlaygroundError) {
  const [message, hint] = wallet
    ? [
        "You are no longer signed in with this thread's wallet.",
        `Sign in again with ${shortHex(wallet)}, under Connection.`,
      ]
    : [
        'The sign-in has ended: it expired, or the backend restarted.',
        'Its threads stay readable here. Start a new thread to go on.',
      ]
  const { detail, answer } = refusal ?? {}
  return new PlaygroundError('signed-out', message, { hint, detail, answer })
}
