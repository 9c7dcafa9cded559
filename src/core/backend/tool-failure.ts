import { type Fields, fieldsOf } from '../base/fields-of.ts'
import { shorten } from '../base/format.ts'
import { asText } from '../base/json.ts'
import { omittedText } from '../base/limits.ts'
import type { ToolCall } from '../thread/events.ts'
import { unwrapResult } from './route-hints.ts'

/** That a call failed, or why its success is in doubt. `text` follows the tool's name. */
export interface Trouble {
  isCertain: boolean
  text: string
}

/** How a program reports its own failure, as against prose that mentions one. */
const failureOpening =
  /^\W*(([\w.]*(error|exception)|err|fatal|failure|panic)\s*([:\]([!]|- |\d{3}\b|$)|(error|failed) (while|to|calling|executing|fetching)\b|(\w+ ){0,3}(failed|error)\s*(:|with\b|\.?$)|traceback \(|thread '.*' panicked|(http\S* )[45]\d\d\b|[45]\d\d (bad|unauthorized|forbidden|too many|internal|service|gateway)\b|(bad (request|gateway)|unauthorized|forbidden|too many requests|internal server error|service unavailable|gateway time-?out)\b(?! [a-z]))/i
const failureWords =
  /\b(errors?|fail(ed|ure)|exception|timed? ?out|unable to|could(n't| not)|cannot|not found|denied|refused|forbidden|unauthorized|bad (request|gateway)|too many requests|unavailable|invalid|rate.limit(ed)?|went wrong)\b/i
/** "No errors", "Failed: 0", and a measure such as "Tracking error: 0.4%". */
const harmless =
  /\b(no|0|zero|without) (errors?|failures?)\b|\b((errors?|failed|failures?): (none|0)|(tracking|standard|margin of|mean|absolute|relative|rounding) error: ±?[\d.]+ ?(%|bps)?)(?=\.?$|[,;] |\n)/gi
const nestedLevels = 3

const isFilled = (value: unknown) =>
  typeof value === 'object'
    ? Object.keys(value ?? {}).length > 0
    : Boolean(value) && !/^(none|null|false|0)$/i.test(String(value))

function verdictOnText(text: string): 'failed' | 'doubtful' | undefined {
  const opening = text.trim().slice(0, 200).replace(harmless, '')
  if (failureOpening.test(opening)) return 'failed'
  return failureWords.test(opening) ? 'doubtful' : undefined
}

function verdictOnData(data: unknown): ReturnType<typeof verdictOnText> {
  if (typeof data === 'string') return verdictOnText(data)
  const { __aomi_tool_value: wrapped } = fieldsOf(data)
  if (typeof wrapped === 'string') return verdictOnText(wrapped)
  if (Array.isArray(data)) return undefined
  const fields = new Map(
    Object.entries(unwrapResult(data)).map(([key, value]) => [
      key.toLowerCase().replaceAll('_', ''),
      value,
    ]),
  )
  const some = (keys: string, fits: (value: unknown) => boolean) =>
    keys.split(' ').some((key) => fits(fields.get(key)))
  const says = (pattern: RegExp) => (value: unknown) =>
    typeof value !== 'object' && pattern.test(String(value))
  if (
    some('error errors err iserror errormessage exception', isFilled) ||
    some('ok success', says(/^false$/)) ||
    some('status type result', says(/^error$/i))
  )
    return 'failed'
  // These may as well be a true report on something else, such as an order that failed.
  return some('status state result statuscode code', says(/^(fail(ed|ure)?|[45]\d\d)$/i)) ||
    some('errorcode', isFilled)
    ? 'doubtful'
    : undefined
}

/** A failure further in may be a service's answer passed on, or a true report on something else. */
function holdsFailure(data: unknown, levels = nestedLevels): boolean {
  if (levels === 0) return false
  const fails = (value: unknown) =>
    verdictOnData(value) === 'failed' || holdsFailure(value, levels - 1)
  // One failed row among good ones is data.
  if (Array.isArray(data)) return data.length > 0 && data.every(fails)
  return Object.entries(fieldsOf(data)).some(
    ([key, value]) =>
      (typeof value === 'object' || /^(message|result|output|text|data|body)$/i.test(key)) &&
      fails(value),
  )
}

/** What a result says in the fields that the host itself uses for errors. */
function statedError({ is_error, error, message }: Fields): string | undefined {
  if (is_error !== true && !isFilled(error)) return undefined
  const { message: inner, type, code } = fieldsOf(error)
  return [type, code, error].includes('signing_unbound_wallet')
    ? 'The backend signs only for a wallet that has signed in (signing_unbound_wallet). Sign in with the wallet under Connection, then start a new thread.'
    : quote(inner ?? type ?? code ?? error ?? message ?? 'No reason was given.')
}

const quote = (data: unknown) => shorten(asText(data), 500)

/** Why a parsed result is certainly its tool's report of a failure. A revert is an ordinary result. */
export function failureIn(data: unknown, { hasReverted = false } = {}): string | undefined {
  const stated = statedError(fieldsOf(data)) ?? statedError(unwrapResult(data))
  return stated ?? (!hasReverted && verdictOnData(data) === 'failed' ? quote(data) : undefined)
}

function findTrouble(tool: ToolCall): Trouble | undefined {
  const { status, error, name, parent, revert, result = '' } = tool
  const doubt = (text: string) => ({ isCertain: false, text })
  if (status === 'failed') return { isCertain: true, text: `failed: ${error}` }
  if (status === 'running') return doubt('has not returned.')
  if (result === omittedText) return doubt('returned too much to keep, so it may have failed.')
  if (revert) return undefined
  let data: unknown = result
  try {
    // No amount is read here, so the quicker parser will do.
    data = JSON.parse(result)
  } catch {
    if (parent && /^\s*([[{]|$)/.test(result))
      return doubt('shows only part of its result, so it may have failed.')
  }
  // An older log can hold a failure that is marked as done.
  const failure = failureIn(data)
  if (failure !== undefined) return { isCertain: true, text: `failed: ${failure}` }
  if (verdictOnData(data) || holdsFailure(data))
    return doubt(`may have failed: ${quote(typeof data === 'string' ? data : result)}`)
  // A backend that does not name its tools does not mark a plain-text error as one either.
  return name === undefined && typeof data !== 'object'
    ? doubt('answered in plain text, which is also how this backend reports errors.')
    : undefined
}

/** The whole thread is judged after each event, and a result can be megabytes long. */
const troubles = new WeakMap<ToolCall, Trouble | undefined>()

export function troubleWith(tool: ToolCall): Trouble | undefined {
  if (!troubles.has(tool)) troubles.set(tool, findTrouble(tool))
  return troubles.get(tool)
}
