import type { Finding } from '#core/manifests/findings.ts'

/** In the form that editors and CI services turn into a link. */
export function findingLine(file: string, { line = 1, column = 1, level, message }: Finding) {
  return `${file}:${line}:${column}: ${level}: ${message}`.replace(/\n/g, ' ')
}
