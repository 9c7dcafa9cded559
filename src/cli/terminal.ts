import { visibleText } from '#core/base/message-text.ts'
import { redactorOf } from '#core/base/redact.ts'

type Output = { write(text: string): unknown; isTTY?: boolean; columns?: number }

/** A password such as "pass" must not change a verdict that code goes on to read. */
const ownWord =
  /^(verdict|status|severity|kind)=(passed|failed|unjudged|error|warning|not-evaluated|required|draft)$/

/** CI services obey `##[…]` anywhere in a line. Inside JSON, the escape keeps the text's value. */
const withoutInlineCommands = (text: string) =>
  text.replace(/##(?=(vso|teamcity)?\[)/gi, '#\\u0023')

/** GitHub also obeys a line that starts with `::`, however far it is indented. */
function withoutCommands(text: string, startsLine = true): string {
  const lines = withoutInlineCommands(text).split('\n')
  return lines
    .map((line, index) => (index > 0 || startsLine ? line.replace(/^\s*(?=::)/, '$&| ') : line))
    .join('\n')
}

/**
 * Every word of a command goes through here, so that none holds a credential, a control code or a
 * command to a CI service.
 */
export class Terminal {
  #credentials = new Set<string>()
  #redact = redactorOf([])
  #stdout: Output
  #stderr: Output
  #hasStatus = false
  /** What stdout's last line holds so far. */
  #openLine: 'nothing' | 'spaces' | 'words' = 'nothing'

  constructor({ stdout, stderr }: { stdout: Output; stderr: Output }) {
    this.#stdout = stdout
    this.#stderr = stderr
  }

  hide(credential: string | undefined): void {
    if (!credential?.trim()) return
    this.#credentials.add(credential.trim())
    this.#redact = redactorOf(this.#credentials)
  }

  get isInteractive(): boolean {
    return this.#stdout.isTTY === true && this.#stderr.isTTY === true
  }

  get isMidLine(): boolean {
    return this.#openLine !== 'nothing'
  }

  /** A copy of plain data that is fit to be saved. */
  withoutCredentials<Data extends object>(data: Data): Data {
    return JSON.parse(JSON.stringify(data, this.#hideInText))
  }

  #hideInText = (key: string, item: unknown) => {
    const hidden = typeof item === 'string' ? this.#redact(item) : item
    return hidden !== item && ownWord.test(`${key}=${item}`) ? item : hidden
  }

  /** The text as it will be shown. */
  clean(text: string): string {
    return visibleText(this.#redact(text).replaceAll('\r\n', '\n'))
  }

  /** Of text that is still arriving, the part that cannot turn out to begin a credential. */
  cleanSoFar(text: string): string {
    const whole = this.#redact(text)
    let end = whole.length
    for (const credential of this.#credentials) {
      for (let length = 1; length < credential.length; length++) {
        if (whole.endsWith(credential.slice(0, length))) end = Math.min(end, whole.length - length)
      }
    }
    // The last word may be one in an escaped spelling, or end in half of a character or line break.
    while (/[!-~\r\ud800-\udbff]/.test(whole.charAt(end - 1))) end--
    return this.clean(whole.slice(0, end))
  }

  /** Outside text for use within a line of ours. It is cut only once its credentials are gone. */
  inline(text: string, limit = 200): string {
    const line = this.clean(text).replace(/\s+/g, ' ').trim()
    return line.length > limit ? `${line.slice(0, limit)}…` : line
  }

  /** A line that the next output replaces. Only an interactive terminal shows it. */
  status(text: string): void {
    if (!this.isInteractive || !(text || this.#hasStatus)) return
    this.#stderr.write(`\r\x1b[K${this.inline(text, (this.#stderr.columns || 80) - 2)}`)
    this.#hasStatus = text !== ''
  }

  write(text: string): void {
    this.status('')
    const shown = withoutCommands(this.clean(text), this.#openLine !== 'words')
    this.#stdout.write(shown)
    const rest = shown.slice(shown.lastIndexOf('\n') + 1)
    if (rest !== shown) this.#openLine = 'nothing'
    if (rest.trim()) this.#openLine = 'words'
    else if (rest && !this.isMidLine) this.#openLine = 'spaces'
  }

  endLine(): void {
    if (this.isMidLine) this.line()
  }

  line(text = ''): void {
    this.write(`${text}\n`)
  }

  warn(text: string): void {
    this.status('')
    // A log shows both streams as one, where the rest of an open line would start a new one.
    this.endLine()
    this.#stderr.write(`${withoutCommands(this.clean(text))}\n`)
  }

  /** Control codes keep their value for whoever parses this, and are written as escapes. */
  json(value: unknown): void {
    this.status('')
    const text = JSON.stringify(value, this.#hideInText, 2).replace(
      /(?!\n)[\p{Cc}\p{Cf}]/gu,
      (code) =>
        code.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    )
    this.#stdout.write(`${withoutInlineCommands(text)}\n`)
  }
}
