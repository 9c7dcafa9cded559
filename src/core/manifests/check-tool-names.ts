import { closest, distance } from 'fastest-levenshtein'
import { bareToolName, hostToolRole } from '../backend/host-tools.ts'
import type { Journey } from '../journeys/journey-schema.ts'
import { type Level, type Path, type Remark, remark } from './findings.ts'
import { isSolana, lackingHostTool } from './namespaces.ts'

/** What an App's model can call: its own tools, and the host's through its namespaces. */
export interface KnownTools {
  names: string[]
  namespaces: string[]
}

const isKnownNamespace = (name: string) => /^(common|evm-core)$/.test(name) || isSolana(name)
/** Each lacking name is measured against each tool, so both are bounded. */
const maxNames = 500

export const isHostTool = (name: string) =>
  !!hostToolRole(name) || lackingHostTool.test(name) || name === 'activate_skills'

export const isOfferedByHost = (name: string, namespaces: string[]) =>
  name === 'activate_skills' ||
  (isHostTool(name) && namespaces.some((namespace) => isSolana(namespace) === isSolana(name)))

/** Why the model cannot call a tool of this name, if it cannot. */
function lackOf(name: string, { names, namespaces }: KnownTools) {
  if (names.includes(name) || isOfferedByHost(name, namespaces)) return undefined
  return isHostTool(name) ? 'namespace' : 'unknown'
}

function explainLack(name: string, toolbox: KnownTools): string {
  const { names, namespaces } = toolbox
  if (lackOf(name, toolbox) === 'namespace') {
    const needed = isSolana(name) ? 'a Solana namespace' : '"evm-core"'
    return `${name}, a host tool that namespaces = ${JSON.stringify(namespaces)} does not bring. Add ${needed}.`
  }
  const nearest =
    names.find((own) => own.endsWith(`_${name}`)) ?? closest(name, names.slice(0, maxNames))
  return `${name}, which the App lacks.${nearest ? ` The nearest is ${nearest}.` : ''}`
}

const namesData = /^(?!get_).*_(id|type|args|template|amount|address|hash)$/
const firstWord = (name: string) => name.split('_', 1).join()

/**
 * A preamble also names arguments and result fields, so a word counts as a tool only if it is
 * told to be called, starts as tools do, or is a slip away from one.
 */
export function checkPreamble(preamble: string, toolbox: KnownTools, schemas: string[]): Remark[] {
  const wordsOf = (text: string, pattern: RegExp) => new Set(text.match(pattern))
  const words = wordsOf(preamble, /(?<![\w./<{$-])[a-z][a-z\d]*_\w*[a-z\d](?![\w>}])/g)
  const called = wordsOf(preamble, /(?<=\b(?:call|invoke) `?)\w+|\b\w+(?=`? tool\b)/gi)
  const argumentWords = wordsOf(schemas.join(), /(?<=")\w+(?=")/g)
  const names = toolbox.names.slice(0, maxNames)
  const [prefix, ...otherPrefixes] = new Set(names.map(firstWord))
  const starts = ['get', 'search', 'build', 'submit', 'list']
  if (prefix && names.length > 1 && otherPrefixes.length === 0) starts.push(prefix)

  function isMeantAsTool(word: string) {
    const isShorthand = names.some((name) => name.endsWith(`_${word}`) && words.has(name))
    if (isShorthand || argumentWords.has(word)) return false
    if (called.has(word) || (starts.includes(firstWord(word)) && !namesData.test(word))) return true
    return names.some((name) => name.endsWith(`_${word}`) || distance(name, word) <= 2)
  }

  return [...words].slice(0, maxNames).flatMap((word) => {
    const lack = lackOf(word, toolbox)
    if (!lack || (lack === 'unknown' && !isMeantAsTool(word))) return []
    return remark('warning', ['preamble'], `The preamble names ${explainLack(word, toolbox)}`)
  })
}

/** A lacking tool is an error where the journey cannot pass without it. */
export function checkJourneyTools(
  { turns, x_checks = [] }: Journey,
  toolbox: KnownTools,
): Remark[] {
  const lacks = (name: string) => lackOf(bareToolName(name), toolbox) !== undefined
  // A namespace that we do not know may bring any tool.
  const needed = toolbox.namespaces.every(isKnownNamespace) ? 'error' : 'warning'
  const check = (level: Level, path: Path, names: string[] = []) =>
    names
      .filter(lacks)
      .slice(0, maxNames)
      .map((name) =>
        remark(level, path, `The journey names ${explainLack(bareToolName(name), toolbox)}`),
      )
  return [
    ...turns.flatMap(({ expected_tools: { must_call, any_of, must_not_call } = {} }, index) => {
      const at = (key: string) => ['turns', index, 'expected_tools', key]
      return [
        ...check(needed, at('must_call'), must_call),
        ...check(any_of?.every(lacks) ? needed : 'warning', at('any_of'), any_of),
        ...check('warning', at('must_not_call'), must_not_call),
      ]
    }),
    ...x_checks.flatMap((entry, index) => {
      const level = entry.severity === 'warning' ? 'warning' : needed
      if ('tools' in entry) return check(level, ['x_checks', index, 'tools'], entry.tools)
      return 'tool' in entry ? check(level, ['x_checks', index, 'tool'], [entry.tool]) : []
    }),
  ]
}
