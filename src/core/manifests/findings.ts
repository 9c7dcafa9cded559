import type { ToolDescriptor } from '../backend/backend.ts'

export type Level = 'error' | 'warning' | 'note'
export type Path = (string | number)[]

export interface Position {
  line: number
  column: number
}

export interface Finding extends Partial<Position> {
  level: Level
  message: string
  /** A note on style, which is folded away until it is asked for. */
  style?: true
}

/** A finding that knows its place in the data, and not yet in the text. */
export interface Remark extends Omit<Finding, keyof Position> {
  path: Path
}

/** What the rules make of a file's data. */
export interface Reading {
  remarks: Remark[]
  facts: Record<string, string | undefined>
  tools: ToolDescriptor[]
}

export type Parsed =
  { data: unknown; locate(path: Path): Position | undefined } | { fault: Finding }

export const remark = (level: Level, path: Path, message: string): Remark => ({
  level,
  path,
  message,
})

export const styleNote = (path: Path, message: string): Remark => ({
  ...remark('note', path, message),
  style: true,
})

export const placed = (remarks: Remark[], locate: (path: Path) => Position | undefined) =>
  remarks.map(({ level, path, ...rest }): Finding => ({ level, ...locate(path), ...rest }))

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && !!value && !Array.isArray(value) && !(value instanceof Date)
}

export const textOf = (value: unknown) =>
  typeof value === 'string' && value.trim() ? value : undefined

export const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split('\n')
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 }
}

export function checkName(name: unknown, path: Path): Remark[] {
  if (name === undefined) return [remark('error', path, 'name is missing.')]
  if (typeof name === 'string' && /^[a-z\d]+(-[a-z\d]+)*$/.test(name)) return []
  const message = 'name must be kebab-case: small letters, digits and hyphens, such as "my-app".'
  return [remark('error', path, message)]
}

export function noteUnknownKeys(table: object, known: string[], path: Path): Remark[] {
  return Object.keys(table)
    .filter((key) => !known.includes(key) && key !== 'access_token')
    .map((key) =>
      remark('note', [...path, key], `"${key}" is not a documented key, and was not checked.`),
    )
}

/** Text copied from a page or a chat brings characters that look right and are not. */
export function explainFault(fault: Finding, text: string): Finding {
  const line = text.split('\n')[(fault.line ?? 0) - 1] ?? ''
  const hints: [RegExp, string][] = [
    [/^\s*```/, 'Take out the Markdown fence around it.'],
    [/[\u00a0\u200b\u202f\u3000]/, 'The line has a no-break or invisible space. Type it again.'],
    [/[‘’“”]/, 'The line has curly quotes. Use straight ones.'],
  ]
  const hint = hints.find(([pattern]) => pattern.test(line))?.[1]
  return hint ? { ...fault, message: `${fault.message} ${hint}` } : fault
}
