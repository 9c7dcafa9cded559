import { PlaygroundError } from '../base/errors.ts'

/** `fetch` would refuse such a header with an error that quotes the credential. */
export function headerSafe(credential: string | undefined): string | undefined {
  const text = credential?.trim()
  if (!text || /^[ -~]+$/.test(text)) return text || undefined
  throw new PlaygroundError('bad-input', 'The key or token holds a character that none has.', {
    hint: 'Copy it again, without line breaks or curly quotes.',
  })
}
