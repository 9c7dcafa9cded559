import type { ToolDescriptor } from '../backend/backend.ts'
import { maxSourceBytes } from '../base/decode-file.ts'
import { fieldsOf } from '../base/fields-of.ts'
import { plural } from '../base/format.ts'
import { redact } from '../base/redact.ts'
import {
  explainFault,
  type Finding,
  isTable,
  type Parsed,
  type Path,
  placed,
  type Remark,
  remark,
  textOf,
} from './findings.ts'
import { parseLocatedJson } from './parse-located-json.ts'
import { parseToml } from './parse-toml.ts'
import { readAomiToml } from './read-aomi-toml.ts'
import { readPluginManifest } from './read-plugin-manifest.ts'

export interface ManifestReport {
  /** `unknown` when the text was refused unread. */
  kind: 'aomi.toml' | 'plugin manifest' | 'unknown'
  /** Errors first, then warnings, then notes, with those on style last. */
  findings: Finding[]
  /** What the file says of its App, by label. */
  facts: [label: string, value: string][]
  tools: ToolDescriptor[]
}

const maxFindings = 200
const rank = ({ level, style }: Remark) => (style ? 3 : ['error', 'warning', 'note'].indexOf(level))

function refusal(message: string): ManifestReport {
  return { kind: 'unknown', findings: [{ level: 'error', message }], facts: [], tools: [] }
}

function whyUnreadable(text: string): string | undefined {
  if (text.length > maxSourceBytes || new Blob([text]).size > maxSourceBytes)
    return 'This is over 1 MB, which is more than a manifest can be. Check that it is the right file.'
  if (text.includes('\0')) return 'This is not UTF-8 text. Save the file as UTF-8.'
  return text.trim() ? undefined : 'This is empty.'
}

const tidy = (text: string) => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')

/** Parses a TOML file as people save it, under a manifest's limits. */
export function parseSavedToml(text: string): Parsed {
  const message = whyUnreadable(text)
  if (message) return { fault: { level: 'error', message } }
  const parsed = parseToml(tidy(text))
  return 'fault' in parsed ? { fault: explainFault(parsed.fault, tidy(text)) } : parsed
}

/** A token that was put in the wrong table is still a token, so every table is searched. */
function literalTokens(value: unknown, path: Path = []): { path: Path; token: string }[] {
  if (!isTable(value)) return []
  return Object.entries(value).flatMap(([key, inner]) => {
    if (key !== 'access_token') return literalTokens(inner, [...path, key])
    const token = typeof inner === 'string' ? inner : ''
    return /^\$[A-Za-z_]\w*$/.test(token) ? [] : [{ path: [...path, key], token }]
  })
}

function checkLoadedName(data: Record<string, unknown>, loadedName: string | undefined): Remark[] {
  const name = textOf(fieldsOf(data.app).name)
  if (!name || !loadedName || name === loadedName) return []
  const message = `name is "${name}" here and "${loadedName}" in the plugin's manifest. Make them the same.`
  return [remark('error', ['app', 'name'], message)]
}

function check(text: string, loadedName: string | undefined): ManifestReport {
  const isJson = /^\s*(\{|\[\s*\{|\/[/*])/.test(text)
  const kind = isJson ? 'plugin manifest' : 'aomi.toml'
  const parsed = isJson ? parseLocatedJson(text) : parseToml(text)
  if ('fault' in parsed)
    return { kind, findings: [explainFault(parsed.fault, text)], facts: [], tools: [] }
  const { data, locate } = parsed
  if (!isTable(data)) return refusal('A plugin manifest is one JSON object, and this is a list.')

  const { remarks, facts, tools } = isJson ? readPluginManifest(data) : readAomiToml(data)
  const literals = literalTokens(data).slice(0, maxFindings)
  const hide = (shown: string) =>
    redact(
      shown,
      literals.map(({ token }) => token),
    )
  const advice =
    'access_token must name an environment variable, such as "$GITHUB_TOKEN". Aomi refuses a literal token. If this file was shared, revoke the token.'
  const all = [
    ...literals.map(({ path }) => remark('error', path, advice)),
    ...checkLoadedName(data, loadedName),
    ...remarks,
  ].sort((a, b) => rank(a) - rank(b))
  const findings = placed(all.slice(0, maxFindings), locate).map((finding) => ({
    ...finding,
    message: hide(finding.message),
  }))
  if (all.length > maxFindings) {
    findings.push({
      level: 'note',
      message: `${plural(all.length - maxFindings, 'more finding')} not shown.`,
    })
  }
  return {
    kind,
    findings,
    facts: Object.entries(facts).flatMap(([label, value]) => (value ? [[label, hide(value)]] : [])),
    tools: tools.map(({ name, description, schema }) => ({
      name: hide(name),
      description: description && hide(description),
      schema: schema && hide(schema),
    })),
  }
}

/**
 * Checks an `aomi.toml` or a plugin manifest. The report never repeats a literal `access_token`.
 * `loadedName` is what the App's built plugin calls itself.
 */
export function checkManifest(text: string, loadedName?: string): ManifestReport {
  const reason = whyUnreadable(text)
  if (reason) return refusal(reason)
  try {
    return check(tidy(text), loadedName)
  } catch (error) {
    if (error instanceof RangeError) return refusal('This is nested too deeply to be a manifest.')
    throw error
  }
}

/** The findings on a loaded plugin. Its manifest is in no file, so they have no place. */
export function checkBuiltManifest(text: string): Finding[] {
  return checkManifest(text).findings.map(({ line, column, ...finding }) => finding)
}
