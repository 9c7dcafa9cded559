import { parseTree } from 'jsonc-parser'
import { type AppDescriptor, resolveApp, shortAppName } from '../backend/apps.ts'
import { PlaygroundError } from '../base/errors.ts'
import type { AppTarget } from '../thread/session.ts'
import { foldKey } from './tidy-keys.ts'

/** The one App that a name or an id stands for. One that is not listed may still answer. */
export function findApp(reference: string, listed: readonly AppDescriptor[]): AppTarget {
  const { target, matches } = resolveApp(reference, listed)
  if (matches.length < 2) return target
  throw new PlaygroundError('bad-input', 'Several Apps have that name.', {
    hint: 'Name the App by one of these.',
    detail: matches.map(({ id, name }) => id ?? name).join(', '),
  })
}

/** The App that a journey's folder or else its file is named after, as in `dune/prices`. */
export function appNamedBy(path: string, apps: readonly AppDescriptor[]): string | undefined {
  // Aomi calls every journey's file `test`.
  for (const part of path
    .toLowerCase()
    .replace(/(^|\/)test$/, '')
    .split('/')) {
    const [only, another] = apps.filter(({ name }) => shortAppName(name).toLowerCase() === part)
    if (only) return another ? undefined : only.name
  }
  return undefined
}

/** The text with its `x_app` set, and every other character as it was. */
export function withApp(text: string, app: string): string {
  // A space keeps the offsets, where the parser would stumble on a byte order mark.
  const root = parseTree(text.replace(/^\ufeff/, ' '), [], { allowTrailingComma: true })
  const properties = root?.type === 'object' ? (root.children ?? []) : []
  const [first] = properties
  if (!root || !first) return text
  const splice = (at: number, length: number, added: string) =>
    text.slice(0, at) + added + text.slice(at + length)
  const name = JSON.stringify(app)
  const held = properties.find(({ children }) => foldKey(children?.[0]?.value) === 'xapp')
  const value = held?.children?.[1]
  if (value) return value.value === app ? text : splice(value.offset, value.length, name)

  // It goes first, so that it needs no comma elsewhere and parts no comment from its key.
  const opening = text.slice(root.offset + 1, first.offset)
  const lineEnd = /\r\n?|\n/.exec(opening)?.[0]
  const indent = /^[ \t]*/.exec(opening.split(/[\r\n]/).at(-1) ?? '')?.[0] ?? ''
  return splice(root.offset + 1, 0, `${lineEnd ?? ''}${indent}"x_app": ${name},`)
}
