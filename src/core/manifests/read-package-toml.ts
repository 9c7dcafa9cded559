import {
  checkName,
  isTable,
  isTextList,
  noteUnknownKeys,
  type Path,
  type Reading,
  type Remark,
  remark,
  textOf,
} from './findings.ts'

type Table = Record<string, unknown>
type Rule = [fits: (value: unknown) => boolean, wanted: string]

const isHost = (host: string) => /^[^\s/]+$/.test(host)
const text: Rule = [(value) => !!textOf(value), 'text, and not empty']
const flag: Rule = [(value) => typeof value === 'boolean', 'true or false, without quotes']
const hosts: Rule = [
  (value) => isTextList(value) && value.every(isHost),
  'a list of hosts with no scheme or path, such as ["api.example.com"]',
]
/** For a key that Aomi names, and whose form it has not published. */
const anything: Rule = [() => true, '']

const tables = {
  package: {
    name: anything,
    description: text,
    icon: text,
    contract: [Number.isInteger, 'a whole number without quotes, such as 1'],
  },
  network: { hosts },
  capabilities: { transactions: anything, signatures: anything },
} satisfies Record<string, Record<string, Rule>>

const secretRules = {
  name: anything,
  owner: text,
  description: text,
  required: flag,
  hosts,
  header: text,
  encoding: anything,
  hmac: anything,
  reveal: flag,
}

function* checkTable(table: Table, rules: Record<string, Rule>, path: Path): Generator<Remark> {
  for (const [key, [fits, wanted]] of Object.entries(rules)) {
    if (key in table && !fits(table[key]))
      yield remark('error', [...path, key], `${key} must be ${wanted}.`)
  }
  yield* noteUnknownKeys(table, Object.keys(rules), path)
}

function* checkSecrets(secrets: unknown): Generator<Remark> {
  if (!Array.isArray(secrets) || !secrets.every(isTable)) {
    yield remark('error', ['secrets'], 'Give each secret a [[secrets]] table, with two brackets.')
    return
  }
  const seen = new Set<unknown>()
  for (const [index, secret] of secrets.entries()) {
    const path = ['secrets', index]
    if (!textOf(secret.name)) yield remark('error', path, `Secret ${index + 1} has no name.`)
    else if (seen.has(secret.name))
      yield remark('error', [...path, 'name'], `Two secrets are named ${secret.name}.`)
    seen.add(secret.name)
    yield* checkTable(secret, secretRules, path)
  }
}

function* checkFile(file: Table, identity: Table): Generator<Remark> {
  yield* checkName(identity.name, ['package', 'name'])
  for (const key of ['description', 'contract']) {
    if (!(key in identity))
      yield remark('warning', ['package'], `${key} is not set. Aomi's own packages set it.`)
  }
  if (Number.isInteger(identity.contract) && identity.contract !== 1)
    yield remark('warning', ['package', 'contract'], 'The only known contract is 1.')
  for (const [name, rules] of Object.entries(tables)) {
    const table = file[name] ?? {}
    if (isTable(table)) yield* checkTable(table, rules, [name])
    else yield remark('error', [name], `${name} must be a table, written [${name}].`)
  }
  yield* checkSecrets(file.secrets ?? [])
  yield* noteUnknownKeys(file, [...Object.keys(tables), 'secrets'], [])
}

/** Holds the `aomi.toml` of an SDK 8 package against what Aomi has published of it. */
export function readPackageToml(file: Table, identity: Table): Reading {
  const allowed = isTable(file.network) && file.network.hosts
  return {
    remarks: [...checkFile(file, identity)],
    facts: {
      Name: textOf(identity.name),
      Description: textOf(identity.description),
      Hosts: isTextList(allowed) ? allowed.join(', ') : undefined,
    },
    tools: [],
  }
}
