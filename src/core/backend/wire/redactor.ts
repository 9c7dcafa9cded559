import { redacted, spellingsOf } from '../../base/redact.ts'

/** The shell variable that stands for a credential in a copied command. */
export type Variable =
  `AOMI_${'API_KEY' | 'TOKEN' | 'SECRET' | 'SIGNATURE' | 'SESSION_ID' | 'CLIENT_ID'}`

export type Sensitive = [value: string | undefined, variable: Variable]

/** Text with its credentials taken out, and their variables in their places. */
export type Template = (string | { variable: Variable })[]

interface Span {
  start: number
  end: number
  variable: Variable
}

/** An answer that quotes this much of a credential's start has the quotation taken out. */
const quoteLength = 12
const maxRemembered = 200

/** No calldata, hash or address is 65 bytes long. A contract's signature is known by its field. */
const signatures =
  /(signature\\*":\s?\\*"|signature%22%3A%22|"payloads":\[")0x[\da-f]{128,}|0x[\da-f]{130}(?![\da-f])/gi
const signatureStart = /0x[\da-f]{65,130}$/gi

function spell([value, variable]: Sensitive): [string, Variable][] {
  return spellingsOf(value).map((spelling) => [spelling, variable])
}

function* occurrences(text: string, spelling: string, probeLength: number, isCut: boolean) {
  const probe = spelling.slice(0, probeLength)
  for (let start = text.indexOf(probe); start >= 0; ) {
    let end = start + probe.length
    while (end < text.length && text[end] === spelling[end - start]) end++
    yield { start, end }
    start = text.indexOf(probe, end < start + spelling.length ? start + 1 : end)
  }
  for (let length = probe.length - 1; isCut && length > 0; length--) {
    if (text.endsWith(probe.slice(0, length)))
      yield { start: text.length - length, end: text.length }
  }
}

function toTemplate(text: string, spans: Span[]): Template {
  const template: Template = []
  let position = 0
  for (const { start, end, variable } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= position) template.push(text.slice(position, start), { variable })
    position = Math.max(position, end)
  }
  return [...template, text.slice(position)]
}

export function showTemplate(template: Template): string {
  return template.map((part) => (typeof part === 'string' ? part : redacted)).join('')
}

export type Redactor = ReturnType<ReturnType<typeof createRedactors>>

/**
 * Makes a redactor for each exchange. What one of them learns, all of them remember, since a backend
 * may echo a credential long after it was sent. `own` values count for the one exchange only.
 */
export function createRedactors() {
  const remembered = new Map<string | undefined, [string, Variable][]>()

  function learn(values: Sensitive[]) {
    for (const sensitive of values) {
      const [value] = sensitive
      const spellings = remembered.get(value) ?? spell(sensitive)
      remembered.delete(value)
      remembered.set(value, spellings)
      if (remembered.size > maxRemembered) remembered.delete(remembered.keys().next().value)
    }
  }

  return (own: Sensitive[]) => {
    const ownSpellings = own.flatMap(spell)

    function find(text: string, probeLength: number, isCut: boolean): Template {
      const spans: Span[] = []
      for (const [spelling, variable] of [ownSpellings, ...remembered.values()].flat()) {
        for (const span of occurrences(text, spelling, probeLength, isCut)) {
          spans.push({ ...span, variable })
        }
      }
      for (const pattern of isCut ? [signatures, signatureStart] : [signatures]) {
        for (const { index, 0: match, 1: field = '' } of text.matchAll(pattern)) {
          const end = index + match.length
          spans.push({ start: index + field.length, end, variable: 'AOMI_SIGNATURE' })
        }
      }
      return toTemplate(text, spans)
    }

    return {
      learn,
      /** Takes out whole credentials only, so that the request can be made again. */
      sent: (text: string) => find(text, Infinity, false),
      /** Also takes out the start of one, where the backend or a cut left the rest off. */
      received: (text: string, isCut = false) => showTemplate(find(text, quoteLength, isCut)),
    }
  }
}
