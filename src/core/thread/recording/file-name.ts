import type { Recording } from './recording.ts'

/** A name of letters, digits and hyphens, with no extension, that any file system takes. */
export function fileNameOf({ title }: Pick<Recording, 'title'>): string {
  const words = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')
  return [...words].slice(0, 50).join('').replace(/^-|-$/g, '') || 'thread'
}
