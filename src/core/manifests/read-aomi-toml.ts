import {
  checkName,
  isTable,
  isTextList,
  noteUnknownKeys,
  type Reading,
  type Remark,
  remark,
  styleNote,
  textOf,
} from './findings.ts'
import { readPackageToml } from './read-package-toml.ts'

const appKeys = ['name', 'display_name', 'platform', 'git', 'public', 'server_tags']

function checkTags(tags: unknown): Remark[] {
  const path = ['app', 'server_tags']
  if (tags !== undefined && !isTextList(tags)) {
    return [
      remark('error', path, 'server_tags must be a list of text, such as ["staging", "prod"].'),
    ]
  }
  if (tags?.includes('prod')) return []
  const cause = tags
    ? 'server_tags has no "prod"'
    : 'server_tags is not set and defaults to ["staging"]'
  return [remark('warning', path, `${cause}, so production will not load this App.`)]
}

function* checkApp(app: Record<string, unknown>): Generator<Remark> {
  yield* checkName(app.name, ['app', 'name'])
  if (!textOf(app.display_name)) {
    yield remark(
      'error',
      ['app', 'display_name'],
      'display_name must be set, to the name that people see.',
    )
  }
  if (typeof app.public !== 'boolean') {
    yield remark('error', ['app', 'public'], 'public must be set to true or false, without quotes.')
  }
  for (const key of ['platform', 'git']) {
    if (app[key] === undefined) {
      yield styleNote(
        ['app'],
        `${key} is not set. Aomi's docs ask for it, but newer files leave it out.`,
      )
    } else if (!textOf(app[key]))
      yield remark('error', ['app', key], `${key} must be text, and not empty.`)
  }
  yield* checkTags(app.server_tags)
  yield* noteUnknownKeys(app, appKeys, ['app'])
}

/** A project's root file lists its agents. Aomi has not published their keys. */
function readProjectToml(agents: unknown): Reading {
  const isList = Array.isArray(agents) && agents.every(isTable)
  const remarks = isList
    ? [remark('note', ['agents'], "This is a project's root file. Its keys were not checked.")]
    : [remark('error', ['agents'], 'Give each agent an [[agents]] table, with two brackets.')]
  return { remarks, facts: { Agents: isList ? String(agents.length) : undefined }, tools: [] }
}

/** Holds a deployment file against Aomi's rules for it. */
export function readAomiToml(file: Record<string, unknown>): Reading {
  const { app } = file
  if (!isTable(app)) {
    if (isTable(file.package)) return readPackageToml(file, file.package)
    if ('agents' in file) return readProjectToml(file.agents)
    const message =
      "There is no [app] table. An aomi.toml keeps the App's keys under one, or under [package] from SDK 8. A project's root file has [[agents]]."
    return { remarks: [remark('error', ['app'], message)], facts: {}, tools: [] }
  }
  const tags = app.server_tags ?? ['staging']
  const access = app.public ? 'Public' : 'Private'
  return {
    remarks: [...checkApp(app), ...noteUnknownKeys(file, ['app'], [])],
    facts: {
      Name: textOf(app.name),
      'Shown as': textOf(app.display_name),
      Platform: textOf(app.platform),
      Access: typeof app.public === 'boolean' ? access : undefined,
      'Loads on': isTextList(tags) ? tags.join(', ') : undefined,
    },
    tools: [],
  }
}
