import type { Finding } from '#core/manifests/findings.ts'

/** In the form that editors and CI services turn into a link. A finding with no place names only its file. */
export function findingLine(file: string, { line, column, level, message }: Finding) {
  const place = [file, line, column].filter((part) => part !== undefined).join(':')
  return `${place}: ${level}: ${message}`.replace(/\n/g, ' ')
}
