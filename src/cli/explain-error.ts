import { type ErrorCode, hasCode, messageOf, PlaygroundError } from '#core/base/errors.ts'
import type { Terminal } from './terminal.ts'

/** Where the page's advice names a control that a terminal does not have. */
const hints: Partial<Record<ErrorCode, string>> = {
  unreachable: 'Check that the backend is running, and that --backend-url is right.',
  'no-protocol': 'Check the URL. If it is right, name its protocol with --protocol.',
  'key-required': 'Set AOMI_API_KEY to its key, or pass --api-key.',
  'key-refused': 'Check that the key is current, and was issued for this App.',
  'token-required': 'Set AOMI_ACCOUNT_TOKEN, or pass --account-token to the test command.',
  'made-up-callback':
    'The App may act on it for real. If that is what you want, pass --allow-made-up-callbacks.',
  'out-of-credit':
    "The command cannot add credit. Try the App in the page's Chat, with an account that has some.",
  'signed-out': 'Run the command again, which signs in as a new guest.',
  'other-launch':
    'Give this command --plugin in place of --backend-url, and it loads the App itself.',
  forbidden: "The command signs in as a guest. For anything more, use the page's Chat.",
}

export function adviceFor({ code, hint }: { code?: ErrorCode; hint: string }): string {
  return (code && hints[code]) ?? hint
}

/** Ctrl-C reaches the sandbox's chain too, whose failure is then not the cause. */
export function causeOf(caught: unknown, signal: AbortSignal): unknown {
  // A wait for a release is meant to end by the signal, and knows better what was missing.
  return signal.aborted && !hasCode(caught, 'other-release') ? signal.reason : caught
}

export function describeError(error: unknown) {
  if (!(error instanceof PlaygroundError)) return { code: 'unexpected', message: messageOf(error) }
  const { code, message, detail } = error
  return { code, message, hint: adviceFor(error), detail }
}

export function explainError(error: unknown, terminal: Terminal): void {
  const { code, message, hint, detail } = describeError(error)
  terminal.warn(hint ? `${message} ${hint}` : message)
  if (!detail) return
  // What a compiler says of the user's own files is laid out in lines and columns.
  const isLaidOut = code === 'bad-input' && detail.includes('\n')
  terminal.warn(
    (isLaidOut ? terminal.clean(detail) : terminal.inline(detail, 500)).replace(/^/gm, '  '),
  )
}
