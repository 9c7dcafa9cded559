import * as z from 'zod/mini'
import { checkGuard } from './check-guard.ts'
import { type Path, type Remark, remark } from './findings.ts'
import { skillDigest } from './skill-digest.ts'
import { type Skill, skillSchema } from './skill-schema.ts'
import { skillTokenBudget, skillTokens } from './skill-tokens.ts'

interface Owner {
  name: string
  sdkMajor: number
  toolNames: string[]
}

/** SDK 5.0 hashes fewer fields, and only SDK 6's way is known to be the host's. */
const digestSdk = 6
const count = (tokens: number) => tokens.toLocaleString('en')

/** Each is a place in the skill, and the rest of a sentence that starts with its name. */
function* faultsOf(skill: Skill, app: Owner): Generator<[Path, string]> {
  const { id, sections, hooks } = skill
  if (!id.startsWith(`${app.name}/`) || !/^[a-z\d_-]+$/.test(id.slice(app.name.length + 1)))
    yield [['id'], `needs an id of "${app.name}/" and then small letters, digits, "-" or "_"`]
  if (!skill.description.trim())
    yield [['description'], 'has no description, which the model chooses it by']
  if (sections.length === 0) yield [['sections'], 'has no sections']
  const seen = new Set<string>()
  for (const [index, { name, content }] of sections.entries()) {
    const at = ['sections', index]
    if (!name.trim()) yield [at, 'has a section with no name']
    else if (seen.has(name)) yield [at, `has two sections named "${name}"`]
    seen.add(name)
    if (!content.trim()) yield [at, `has nothing in its section "${name}"`]
  }
  const tokens = skillTokens(sections)
  if (tokens > skillTokenBudget) {
    const size = `${count(tokens)} tokens, at four characters each`
    yield [['sections'], `has ${size}, and Aomi refuses one over ${count(skillTokenBudget)}`]
  }
  for (const [index, { tool, pre_call, post_call }] of hooks.entries()) {
    const at = ['hooks', index]
    const names = [...pre_call, ...post_call]
    if (!tool.trim()) yield [at, 'binds hooks to a tool with no name']
    if (names.length === 0) yield [at, `binds no hook to "${tool}"`]
    if (names.some((name) => !name.trim())) yield [at, `binds a hook with no name to "${tool}"`]
  }
  for (const [path, clause] of skill.guard ? checkGuard(skill.guard, id) : [])
    yield [['guard', ...path], `has a guard that Aomi refuses: ${clause}`]
  if (app.sdkMajor === digestSdk && skill.content_digest !== skillDigest(skill))
    yield [['content_digest'], 'has a content_digest that is not that of its content']
}

function* checkOwnership(skills: Skill[], toolNames: Set<string>): Generator<Remark> {
  const ids = new Set<string>()
  const owners = new Map<string, string>()
  for (const [index, { id, injected_tools }] of skills.entries()) {
    if (ids.has(id)) yield remark('error', ['skills', index, 'id'], `Two skills have the id ${id}.`)
    ids.add(id)
    for (const [place, tool] of injected_tools.entries()) {
      const fault = (message: string) =>
        remark('error', ['skills', index, 'injected_tools', place], message)
      const owner = owners.get(tool)
      if (!toolNames.has(tool)) yield fault(`The skill ${id} owns ${tool}, which the App lacks.`)
      if (owner === id) yield fault(`The skill ${id} lists ${tool} twice.`)
      else if (owner) yield fault(`The skills ${owner} and ${id} both own ${tool}. Only one may.`)
      owners.set(tool, id)
    }
  }
}

function* remarksOn(skill: Skill, path: Path, app: Owner): Generator<Remark> {
  const say = (level: Remark['level'], at: Path, rest: string) =>
    remark(level, [...path, ...at], `The skill ${skill.id} ${rest}.`)
  for (const [at, rest] of faultsOf(skill, app)) yield say('error', at, rest)
  if (skill.guard)
    yield say(
      'note',
      ['guard'],
      'has a guard, which does not run here. Aomi may block a call that passes here',
    )
  if (skill.hooks.length > 0)
    yield say(
      'note',
      ['hooks'],
      'has hooks, which do not run here. Aomi refuses a hook that it does not know, and their names were not checked',
    )
}

/** Holds a manifest's skills to the rules of the SDK's validator, which Aomi's loader shares. */
export function* checkSkills(data: unknown, app: Owner): Generator<Remark> {
  const { data: skills, error } = z.array(skillSchema).safeParse(data ?? [])
  if (!skills) {
    const path = ['skills', ...((error.issues[0]?.path ?? []) as Path)]
    yield remark('error', path, `${z.core.toDotPath(path)} is missing or malformed.`)
    return
  }
  for (const [index, skill] of skills.entries()) yield* remarksOn(skill, ['skills', index], app)
  yield* checkOwnership(skills, new Set(app.toolNames))
  if (skills.length > 0 && app.sdkMajor !== digestSdk) {
    const message = `The skills' digests were not checked, because only those of SDK ${digestSdk} can be.`
    yield remark('note', ['skills'], message)
  }
  const sizes = skills.map(({ sections }) => skillTokens(sections))
  const total = sizes.reduce((sum, size) => (size > skillTokenBudget ? sum : sum + size), 0)
  if (total > skillTokenBudget) {
    const message = `The skills cannot all be active at once. They come to ${count(total)} tokens, and past ${count(skillTokenBudget)} activate_skills refuses with token_budget_trim.`
    yield remark('warning', ['skills'], message)
  }
}
