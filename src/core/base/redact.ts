import { mapText } from './map-text.ts'

export const redacted = '[redacted]'

/** Blanking something shorter would garble the text, and show what it is by its gaps. */
const minLength = 4

const inJson = (text: string) => JSON.stringify(text).slice(1, -1)
const asEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`

/** A credential as it is, in a URL, in JSON as various servers write it, and in JSON inside JSON. */
function spellingsOf(value: string): string[] {
  if (/^[\w-]+$/.test(value)) return [value]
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

/** All the spellings that start alike. They are sorted into branches only when a text gets this far. */
interface Branch {
  spellings: { spelling: string; credential: string }[]
  next?: Map<number, Branch>
  /** The credential that is spelt out in full here. */
  whole?: string
  /** One that a start this long gives away. Many an innocent URL starts as a secret one does. */
  started?: string
}

function branchesOf(branch: Branch, depth: number): Map<number, Branch> {
  branch.next = new Map()
  for (const each of branch.spellings) {
    if (each.spelling.length === depth) continue
    const code = each.spelling.charCodeAt(depth)
    const inner = branch.next.get(code) ?? { spellings: [] }
    inner.spellings.push(each)
    if (each.spelling.length === depth + 1) inner.whole ??= each.credential
    if (!each.credential.includes('://')) inner.started ??= each.credential
    branch.next.set(code, inner)
  }
  return branch.next
}

export interface Span {
  start: number
  end: number
}

/**
 * What counts as a credential: only the `whole` of one, also a `quoted` start of one, or also any
 * start at all at the end of a text that is known to be `cut`.
 */
export type Reach = 'whole' | 'quoted' | 'cut'

function isQuotation(text: string, start: number, end: number): boolean {
  if (end - start < quotedAtCut) return false
  if (end - start >= quoted) return true
  return end === text.length ? end >= shortestCutText : /^(…|\.{3})/.test(text.slice(end, end + 3))
}

/** Finds every spelling of the credentials, in one pass over a text however many they are. */
export function finderOf(credentials: Iterable<string | undefined>) {
  const spellings = [...new Set(credentials)].flatMap((credential = '') =>
    credential.length < minLength
      ? []
      : spellingsOf(credential).map((spelling) => ({ spelling, credential })),
  )
  const firsts = branchesOf({ spellings }, 0)

  return (text: string, reach: Reach) => {
    const spans: (Span & { credential: string })[] = []
    for (let start = 0; firsts.size > 0 && start < text.length; start++) {
      let branch = firsts.get(text.charCodeAt(start))
      for (let end = start + 1; branch; end++) {
        const next = (branch.next ?? branchesOf(branch, end - start)).get(text.charCodeAt(end))
        let credential = branch.whole
        if (reach === 'cut' && end === text.length) credential ??= branch.spellings[0]?.credential
        if (reach !== 'whole' && !next?.started && isQuotation(text, start, end))
          credential ??= branch.started
        if (credential) spans.push({ start, end, credential })
        branch = next
      }
    }
    return spans
  }
}

/** The text between the spans, and the spans in their places. Those that overlap become the first. */
export function splitAt<Found extends Span>(text: string, spans: Found[]): (string | Found)[] {
  const parts: (string | Found)[] = []
  let position = 0
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start >= position) parts.push(text.slice(position, span.start), span)
    position = Math.max(position, span.end)
  }
  return [...parts, text.slice(position)]
}

export function showRedacted(parts: (string | object)[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : redacted)).join('')
}

/** Takes every spelling of the credentials out of a text, and what a cut has left of one. */
export function redactorOf(credentials: Iterable<string | undefined>): (text: string) => string {
  const find = finderOf(credentials)
  return (text) => showRedacted(splitAt(text, find(text, 'quoted')))
}

/** Text, or a copy of plain data, with no credential in it. Call it before making a file's name of either. */
export function redact<Data>(data: Data, credentials: Iterable<string | undefined>): Data {
  return mapText(data, redactorOf(credentials))
}
