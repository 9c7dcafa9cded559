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

/** Text, or a copy of plain data, with every spelling of the credentials taken out. */
export function redact<Data>(data: Data, credentials: Iterable<string | undefined>): Data {
  const spellings = [...credentials].flatMap(spellingsOf).sort((a, b) => b.length - a.length)
  return mapText(data, (text) =>
    spellings.reduce((rest, spelling) => rest.replaceAll(spelling, redacted), text),
  )
}
