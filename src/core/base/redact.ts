import { mapText } from './map-text.ts'

export const redacted = '[redacted]'

/** Blanking something shorter would garble the text, and show what it is by its gaps. */
const minLength = 4

const inJson = (text: string) => JSON.stringify(text).slice(1, -1)
const asEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`

/** A credential as it is, in a URL, in JSON as various servers write it, and in JSON inside JSON. */
export function spellingsOf(value: string | undefined): string[] {
  if (!value || value.length < minLength) return []
  const json = inJson(value)
  const inUrl = [value, json].map((_) => new URLSearchParams({ _ }).toString().slice(2))
  const spellings = new Set([
    value,
    json,
    inJson(json),
    json.replaceAll('/', '\\/'),
    json.replace(/[^ -~]/g, asEscape),
    json.replace(/[<>&]/g, asEscape),
    ...inUrl,
    encodeURIComponent(value.replace(/\p{Cs}/gu, '\ufffd')),
  ])
  return [...spellings]
}

/** This much of a credential's start is a quotation of it. Less may be a word that it begins with. */
const quoted = 16
/** Less is enough where the text was cut: at an ellipsis, or at the end of anything as long as a title. */
const quotedAtCut = 8
const shortestCutText = 40

interface Spelling {
  spelling: string
  /** Many an innocent address starts as a secret one does. */
  isUrl: boolean
}

function* occurrences(text: string, { spelling, isUrl }: Spelling) {
  const probe = isUrl ? spelling : spelling.slice(0, quotedAtCut)
  for (let start = text.indexOf(probe); start >= 0; start = text.indexOf(probe, start + 1)) {
    let length = probe.length
    while (length < spelling.length && text[start + length] === spelling[length]) length++
    const end = start + length
    const isCut =
      end === text.length ? end >= shortestCutText : /^(…|\.{3})/.test(text.slice(end, end + 3))
    if (length === spelling.length || length >= quoted || isCut) yield { start, end }
  }
}

/** Takes every spelling of the credentials out of a text, and what a cut has left of one. */
export function redactorOf(credentials: Iterable<string | undefined>): (text: string) => string {
  const spellings = [...new Set(credentials)].flatMap((value = '') =>
    spellingsOf(value).map((spelling) => ({ spelling, isUrl: value.includes('://') })),
  )
  return (text) => {
    const spans = spellings.flatMap((spelling) => [...occurrences(text, spelling)])
    let kept = ''
    let position = 0
    for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
      if (start >= position) kept += text.slice(position, start) + redacted
      position = Math.max(position, end)
    }
    return kept + text.slice(position)
  }
}

/** Text, or a copy of plain data, with no credential in it. Call it before making a file's name of either. */
export function redact<Data>(data: Data, credentials: Iterable<string | undefined>): Data {
  return mapText(data, redactorOf(credentials))
}
