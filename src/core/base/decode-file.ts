import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js'
import { PlaygroundError } from './errors.ts'

/** The text of a user's file: UTF-8, or the UTF-16 that PowerShell saves. Other bytes are refused. */
export function decodeFile(
  content: ArrayBuffer | Uint8Array,
  name: string,
  { keepsMark = false } = {},
): string {
  const bytes = new Uint8Array(content)
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', {
      fatal: true,
      ignoreBOM: keepsMark,
    }).decode(bytes)
    if (!text.includes('\0')) return text
  } catch {
    // Refused below. With its accents lost, a prompt would not be the one that was written.
  }
  throw new PlaygroundError('bad-input', `${name} is not UTF-8 or UTF-16 text. Save it as UTF-8.`, {
    hint: 'Check too that it is the right file.',
  })
}

export const maxSourceBytes = 1_000_000

/** For a journey or a manifest, of which no more than one byte past the limit need be read. */
export function decodeSource(...[content, name, options]: Parameters<typeof decodeFile>): string {
  if (content.byteLength <= maxSourceBytes) return decodeFile(content, name, options)
  const message = `${name} is over 1 MB, which is more than a journey or a manifest can be.`
  throw new PlaygroundError('bad-input', message, { hint: 'Check that it is the right file.' })
}
