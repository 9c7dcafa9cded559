/** What went wrong, for code to branch on. The wording belongs to whoever raises the error. */
export type ErrorCode =
  | 'unreachable'
  | 'not-an-api'
  | 'malformed'
  | 'too-large'
  | 'no-route'
  | 'no-protocol'
  | 'raw-backend'
  | 'moved'
  | 'unauthorized'
  | 'signed-out'
  | 'key-required'
  | 'key-refused'
  | 'token-required'
  | 'forbidden'
  | 'other-launch'
  | 'out-of-credit'
  | 'builder-debt'
  | 'app-unknown'
  | 'app-inactive'
  | 'app-loading'
  | 'other-release'
  | 'thread-gone'
  | 'bad-cursor'
  | 'conflict'
  | 'rate-limited'
  | 'in-flight'
  | 'server'
  | 'refused'
  | 'unsupported'
  | 'bad-input'
  | 'storage'
  | 'chain'
  | 'no-anvil'
  | 'model'
  | 'cost-limit'
  | 'wallet-declined'
  | 'wallet-not-ready'
  | 'another-key'
  | 'review-changed'
  | 'made-up-callback'
  | 'unexpected'

interface Options {
  /** The next step for the user, as a sentence. */
  hint: string
  /** What a builder would quote in a bug report: status, request id, the other side's words. */
  detail?: string | undefined
  retryAfterMs?: number | undefined
  /** The HTTP answer behind it, with the backend's own code for the fault. */
  answer?: { status: number; code: string | undefined } | undefined
  cause?: unknown
}

export class PlaygroundError extends Error {
  override name = 'PlaygroundError'
  readonly code: ErrorCode
  readonly hint: string
  readonly detail: string | undefined
  readonly retryAfterMs: number | undefined
  readonly answer: Options['answer']

  constructor(
    code: ErrorCode,
    message: string,
    { hint, detail, retryAfterMs, answer, cause }: Options,
  ) {
    super(message, { cause })
    this.code = code
    this.hint = hint
    this.detail = detail
    this.retryAfterMs = retryAfterMs
    this.answer = answer
  }
}

export const badInput = (message: string, hint: string, detail?: string) =>
  new PlaygroundError('bad-input', message, { hint, detail })

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof PlaygroundError && codes.includes(error.code)
}

/** The App is private, and has no key or refuses the one that it was given. */
export const wantsKey = (error: unknown) => hasCode(error, 'key-required', 'key-refused')

/** The request may or may not have taken effect, so only an identical repeat of it is safe. */
export function isUncertain(error: unknown): boolean {
  return hasCode(error, 'unreachable', 'server', 'in-flight', 'not-an-api', 'malformed')
}

export function isTemporary(error: unknown): boolean {
  return isUncertain(error) || hasCode(error, 'rate-limited', 'app-loading')
}

/** Why our own `fetch` failed, from under viem's wrappings. */
export function unreachableIn(error: unknown): PlaygroundError | undefined {
  if (error instanceof PlaygroundError) return error.code === 'unreachable' ? error : undefined
  return error instanceof Error && 'shortMessage' in error ? unreachableIn(error.cause) : undefined
}

/** viem's full messages quote the RPC URL, which often holds a key. Its short ones do not. */
export function messageOf(error: unknown): string {
  if (typeof error !== 'object' || error === null) return String(error)
  if ('shortMessage' in error) return unreachableIn(error)?.message ?? String(error.shortMessage)
  return 'message' in error ? String(error.message) : 'No reason was given.'
}

export function toPlaygroundError(error: unknown): PlaygroundError {
  if (error instanceof PlaygroundError) return error
  return new PlaygroundError('unexpected', 'Something went wrong.', {
    hint: 'Try again. If it keeps happening, report it with the details.',
    detail: messageOf(error),
    cause: error,
  })
}
