import { mapText } from '#core/base/map-text.ts'
import { redactorOf } from '#core/base/redact.ts'
import { signatureEraser } from '#core/base/signatures.ts'
import type { DataFile } from './data-file.ts'

/** Never prose. A short key that happens to occur in one would leave a file that cannot be read. */
const typedFields = new Set(
  `format type kind sender role state status verdict severity notice covers direction code protocol
  theme backendUrl url to from data bytes hash address asset token spender recipient`.split(/\s+/),
)
const isProse = (field: string) => !typedFields.has(field)

/** A copy with no credential, session id or signature, wherever a user or an App repeated one. */
export function withoutSecrets(data: DataFile, held: (string | undefined)[]): DataFile {
  const redact = redactorOf(held)
  const clean = <Part>(part: Part, erase: ReturnType<typeof signatureEraser>) =>
    mapText(part, (text, field) => erase(isProse(field) ? redact(text) : text, field))
  const { journeys, recordings, settings, ...heard } = data
  // These are files, in which only what a wallet gave is a signature. A journey may hold a dummy.
  const eraseGiven = signatureEraser(data.journal, () => false)
  return {
    ...clean(heard, signatureEraser(heard, isProse)),
    ...clean({ journeys, recordings, settings }, eraseGiven),
  }
}

/** What an export leaves where it took something out. */
const gap = /\[redacted\]|0{64,}/

/** Whether `exported` is `text` with some secrets taken out, which need not be held any longer. */
export function isExportOf(text: string, exported: string): boolean {
  const [first = '', ...rest] = exported.split(gap)
  if (!text.startsWith(first)) return false
  let position = first.length
  for (const [index, part] of rest.entries()) {
    const at = index < rest.length - 1 ? text.indexOf(part, position) : text.length - part.length
    // A gap that would span quotes or lines stands for an edit.
    if (at < position || !text.startsWith(part, at) || /["\n]/.test(text.slice(position, at)))
      return false
    position = at + part.length
  }
  return position === text.length
}
