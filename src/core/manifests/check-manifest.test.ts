import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkManifest } from './check-manifest.ts'

const brief = (text) =>
  checkManifest(text).findings.map(({ level, line, message }) => `${level} ${line}: ${message}`)

const toml = `[app]
display_name = """
name = "decoy"
"""
"name" = "My_App" # [wallets]
public = true
server_tags = [
  "staging",
]
[wallets]
name = "x"
`

test.each([
  ['as written', toml],
  ['as Windows saves it', `\ufeff${toml.replaceAll('\n', '\r\n')}`],
])('an aomi.toml %s gets each finding on its line', (_, text) => {
  expect(brief(text)).toEqual([
    expect.stringMatching(/^error 5: name must be kebab-case/),
    expect.stringMatching(/^warning 7: server_tags has no "prod"/),
    expect.stringMatching(/^note 10: "wallets" is not a documented key/),
    expect.stringMatching(/^note 1: platform is not set/),
    expect.stringMatching(/^note 1: git is not set/),
  ])
})

test.each([
  'access_token = "ghp_planted"\nplatform = "ghp_planted"',
  'access_token = ghp_planted',
  'access_token = "ghp_planted',
  'access_token = ["ghp_planted"]',
  'deploy = { access_token = "ghp_planted" }',
])('a literal token is an error and is never repeated: %j', (line) => {
  const report = checkManifest(`[app]\n${line}`)
  expect(report.findings[0]).toMatchObject({ level: 'error', line: 2, column: expect.any(Number) })
  expect(JSON.stringify(report)).not.toContain('planted')
})

test('a file that keeps every rule has no findings', () => {
  const keys = 'name="a-1"\ndisplay_name="A"\nplatform="p"\ngit="g"\npublic=false'
  expect(brief(`[app]\n${keys}\nserver_tags=["prod"]\naccess_token="$GH_TOKEN"`)).toEqual([])
})

test('a plugin manifest is held against the guidance', () => {
  const tool = (name, properties = {}) => ({
    name,
    description: `Reads ${name}.`,
    parameters_schema: { type: 'object', properties },
  })
  const others = Array.from({ length: 8 }, (_, n) => tool(`get_${n}`))
  const tools = [tool('vaults', { asset: { type: 'string' } }), ...others]
  const manifest = { sdk_version: '5.1.2', name: 'a', version: '1', preamble: 'Use get_1.', tools }
  expect(brief(JSON.stringify(manifest, null, 2))).toEqual([
    expect.stringMatching(/^warning 6: The App has 9 tools/),
    expect.stringMatching(/^warning 13: The argument asset of vaults has no description/),
    expect.stringMatching(/^note 8: Aomi advises a name/),
  ])
})

test('a JSON syntax error names its line and column', () => {
  expect(checkManifest('{\n  "name": "a"\n  "tools": []\n}').findings).toEqual([
    { level: 'error', line: 3, column: 3, message: 'This is not valid JSON: comma expected.' },
  ])
})

test.each([
  ['over 1 MB', 'é'.repeat(500_001)],
  ['nested too deeply', `{"a":${'['.repeat(200_000)}`],
  ['not UTF-8', '[\0a\0'],
  ['empty', ' \n'],
])('text that is %s is refused', (reason, text) => {
  expect(brief(text)).toEqual([expect.stringContaining(reason)])
})

test.each([
  ['Markdown fence', '```toml\n[app]\n```'],
  ['JSON: invalid comment', '// Mine\n{}'],
  ['no-break', '[app]\nname\u00a0= "a"'],
  ['curly quotes', '[app]\nname = “a”'],
])('a syntax error from copied text names its cause: %s', (cause, text) => {
  expect(brief(text)).toEqual([expect.stringContaining(cause)])
})

const folder = new URL('../../../../shared/manifests/', import.meta.url)

test('real files open without errors', ({ skip }) => {
  if (!process.env.CI) skip(!existsSync(folder), `There are no real manifests at ${folder}`)
  const names = readdirSync(folder).filter((name) => name.endsWith('.aomi.toml'))
  expect(names).not.toEqual([])
  for (const name of names) {
    const { findings, facts } = checkManifest(readFileSync(new URL(name, folder), 'utf8'))
    expect(findings.filter(({ level }) => level === 'error')).toEqual([])
    expect(facts).toContainEqual(['Name', name.replace('.aomi.toml', '')])
  }
})

const packageToml = `[package]
name = "prices"
description = "Prices."
contract = 1
[[secrets]]
name = "A"
[[secrets]]
name = "B"
required = true
[network]
hosts = ["api.example.com"]
[capabilities]
transactions = true
`

test('an SDK 8 aomi.toml passes, and each fault in one is named on its line', () => {
  expect(brief(packageToml)).toEqual([])
  const broken = packageToml
    .replace('= 1', '= "1"')
    .replace('"B"', '"A"')
    .replace('true', '"yes"')
    .replace('api.', 'https://api.')
  expect(brief(broken)).toEqual([
    expect.stringMatching(/^error 4: contract must be a whole number/),
    expect.stringMatching(/^error 11: hosts must be a list of hosts with no scheme/),
    'error 8: Two secrets are named A.',
    expect.stringMatching(/^error 9: required must be true or false/),
  ])
})

function messagesFor(fields) {
  const parameters_schema = {
    type: 'object',
    properties: { list_id: { type: 'string', description: 'Such as 1.' } },
  }
  const tools = ['jar_get_total', 'jar_build_tip', 'jar_get_tips'].map((name) => ({
    name,
    description: name,
    parameters_schema,
  }))
  const manifest = {
    sdk_version: '5.1.2',
    name: 'a',
    version: '1',
    preamble: 'jar_get_total',
    tools,
  }
  return checkManifest(JSON.stringify({ ...manifest, ...fields(tools) }))
    .findings.filter(({ message }) => !message.includes('names no tool'))
    .map(({ message }) => message)
}

test.each([
  ['Use `jar_build_tips`.', 'jar_build_tips', 'jar_build_tip'],
  ['Use get_total.', 'get_total', 'jar_get_total'],
  ['Then call `send_tip`.', 'send_tip', expect.any(String)],
])('a preamble names a tool that the App lacks: %s', (preamble, name, nearest) => {
  const found = messagesFor(() => ({ preamble })).map((message) =>
    /names (\w+), which the App lacks. The nearest is (\w+)/.exec(message)?.slice(1),
  )
  expect(found).toEqual([[name, nearest]])
})

test('arguments, result fields, shorthands and host tools are not taken for lacking tools', () => {
  const preamble =
    'Give jar_get_total a list_id, read amount_out and jar_id, and call stage_tx with <jar_address>. get_total is free.'
  expect(messagesFor(() => ({ preamble }))).toEqual([])
  expect(messagesFor(() => ({ preamble, namespaces: [] }))).toEqual([
    'The preamble names stage_tx, a host tool that namespaces = [] does not bring. Add "evm-core".',
  ])
})

test('two tools with one description are named, and the newer keys are known', () => {
  const newer = { ffi_version: 1, required_interfaces: [], broadcast: {}, evm_execution: null }
  const messages = messagesFor(([first, ...rest]) => ({
    ...newer,
    skills: [],
    tools: [{ ...first, description: 'jar_get_tips ' }, ...rest],
  }))
  expect(messages).toEqual([expect.stringMatching(/^jar_get_total and jar_get_tips have the same/)])
})
