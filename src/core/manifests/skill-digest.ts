import { sha256, stringToBytes, stringToHex } from 'viem'
import { stringifyJson } from '../base/json.ts'
import { isTable } from './findings.ts'
import type { Skill } from './skill-schema.ts'

const isEmpty = (value: unknown) =>
  value == null || (typeof value === 'object' && Object.keys(value).length === 0)

/** Keys are in the order of their UTF-8 bytes. Below the guard's own keys, the SDK writes nothing empty. */
function canonicalJson(value: unknown, isRoot = false): string {
  if (!isTable(value)) return stringifyJson(value)
  const fields = Object.entries(value)
    .filter(([, inner]) => (isRoot ? inner != null : !isEmpty(inner)))
    .sort(([a], [b]) => (stringToHex(a) < stringToHex(b) ? -1 : 1))
    .map(([key, inner]) => `${JSON.stringify(key)}:${canonicalJson(inner)}`)
  return `{${fields.join()}}`
}

/** A skill's `content_digest` as SDK 6 works it out. Each part ends with a NUL, and so does each list of names. */
export function skillDigest(skill: Skill): string {
  const parts = [
    [skill.id, skill.description],
    [...skill.tags, ''],
    [...skill.injected_tools, ''],
    skill.sections.flatMap(({ name, content }) => [name, content]),
    skill.guard ? canonicalJson({ id: '', ...skill.guard }, true) : '',
    skill.hooks.flatMap((hook) => [hook.tool, ...hook.pre_call, '', ...hook.post_call, '']),
  ]
  return sha256(stringToBytes(`${parts.flat().join('\0')}\0`)).slice(2)
}
