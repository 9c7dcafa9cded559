import { fieldsOf } from '#core/base/fields-of.ts'
import { endOfString, tryParseJson } from '#core/base/json.ts'
import { redacted, redactorOf } from '#core/base/redact.ts'

type Hide = (text: string) => string

/** A stand-in such as "demo" may be in an App's name by chance, and a line of a key may be "}". */
const shortestTelling = 8
const isTelling = ({ length }: string) => length >= shortestTelling

const keyLikeName = /KEY|TOKEN|SECRET|PASSWORD/i

/** A value such as "read" must not spoil the envelope around an answer. */
const envelopeWord =
  /^(status|ready|result|async_queued|execution_id|update|value|has_more|error|message|pending|canceled|not_found)$/

/** What Rust's usual crates make of a value, besides the spellings that every redactor knows. */
function formsOf(value: string): string[] {
  // A redactor looks for a form's start too, and an innocent URL starts as a secret one does.
  if (value.includes('://')) return [value, value.trim()]
  const bytes = Buffer.from(value)
  const percent = (byte: number) => `%${byte.toString(16).padStart(2, '0').toUpperCase()}`
  const encoded = [/[\w.~-]/, /[a-z\d]/i].map((kept) =>
    [...bytes]
      .map((byte) =>
        kept.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) : percent(byte),
      )
      .join(''),
  )
  const url = Object.assign(new URL('http://host'), { search: value, pathname: value })
  const derived = [
    ...encoded,
    ...encoded.map((text) => text.replace(/%../g, (code) => code.toLowerCase())),
    url.search.slice(1),
    url.pathname.slice(1),
    bytes.toString('base64').replace(/=+$/, ''),
    // Output is read a line at a time.
    ...value.split('\n').map((line) => line.trim()),
  ]
  return [value, value.trim(), ...derived.filter(isTelling)]
}

/** Changes only the strings and numbers that hold a secret, so that JSON stays JSON and exact. */
function hideInJson(text: string, hide: Hide): string {
  if (!text.includes('\\') && hide(text) === text) return text
  try {
    JSON.parse(text)
  } catch {
    return hide(text)
  }
  const hideNumber = (digits: string) => (hide(digits) === redacted ? `"${redacted}"` : digits)
  let kept = ''
  for (let from = 0; ; ) {
    const quote = text.indexOf('"', from)
    kept += text.slice(from, quote < 0 ? undefined : quote).replace(/\d[\d.]{3,}/g, hideNumber)
    if (quote < 0) return kept
    from = endOfString(text, quote) + 1
    const written = text.slice(quote, from)
    const value: string = JSON.parse(written)
    const hidden = envelopeWord.test(value) ? value : hide(value)
    kept += hidden === value ? written : JSON.stringify(hidden)
  }
}

/**
 * Takes the values of secret slots out of all that leaves a plugin's process. It forgets none, since
 * a plugin may keep a value that its slot no longer has.
 */
export class SecretFilter {
  #env: Record<string, string>
  #values = new Set<string>()
  #inAnswer: Hide | undefined
  #inOutput: Hide

  constructor(env: Record<string, string>) {
    this.#env = env
    this.#inOutput = this.#outputRedactor()
  }

  /** A build or a load that fails has named no slots, so output loses whatever is named like a key. */
  #outputRedactor(): Hide {
    const likely = Object.entries(this.#env).flatMap(([name, value]) =>
      keyLikeName.test(name) && isTelling(value) ? value : [],
    )
    return redactorOf([...this.#values, ...likely].flatMap(formsOf))
  }

  learn(values: (string | undefined)[]): void {
    const known = this.#values.size
    for (const value of values) if (value) this.#values.add(value)
    if (this.#values.size === known) return
    this.#inAnswer = redactorOf([...this.#values].flatMap(formsOf))
    this.#inOutput = this.#outputRedactor()
  }

  /** Also learns what the environment has for the manifest's slots, which the plugin can read. */
  manifest(text: string): string {
    const slots = [fieldsOf(tryParseJson(text)).secrets].flat()
    this.learn(slots.map((slot) => this.#env[String(fieldsOf(slot).name)]))
    return hideInJson(text, redactorOf([...this.#values].filter(isTelling).flatMap(formsOf)))
  }

  answer(text: string): string {
    return this.#inAnswer ? hideInJson(text, this.#inAnswer) : text
  }

  /** For what a plugin, or cargo, prints. */
  output(text: string): string {
    return this.#inOutput(text)
  }
}
