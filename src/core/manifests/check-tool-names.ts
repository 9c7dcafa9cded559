import { closest, distance } from 'fastest-levenshtein'
import { hostToolRole } from '../backend/host-tools.ts'
import { type Remark, remark } from './findings.ts'
import { isSolana, lackingHostTool } from './namespaces.ts'

/** What an App's model can call: its own tools, and the host's through its namespaces. */
export interface KnownTools {
  names: string[]
  namespaces: string[]
}

export const isKnownNamespace = (name: string) => /^(common|evm-core)$/.test(name) || isSolana(name)
/** Each lacking name is measured against each tool, so both are bounded. */
export const maxNames = 500

export const isHostTool = (name: string) =>
  !!hostToolRole(name) || lackingHostTool.test(name) || name === 'activate_skills'

export const isOfferedByHost = (name: string, namespaces: string[]) =>
  name === 'activate_skills' ||
  (isHostTool(name) && namespaces.some((namespace) => isSolana(namespace) === isSolana(name)))

/** Why the model cannot call a tool of this name, if it cannot. */
export function lackOf(name: string, { names, namespaces }: KnownTools) {
  if (names.includes(name) || isOfferedByHost(name, namespaces)) return undefined
  return isHostTool(name) ? 'namespace' : 'unknown'
}

export function explainLack(name: string, toolbox: KnownTools): string {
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
