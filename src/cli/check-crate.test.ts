import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { checkFiles } from './check-files.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

/** `manifests` are those of loaded plugins, by their path. */
async function check(files, paths = ['.'], manifests = {}) {
  const root = folderWith(files)
  const { terminal, output } = capturedTerminal()
  const plugins = Object.entries(manifests).map(([path, manifest]) => ({
    path: join(root, path),
    manifest,
  }))
  const flags = { paths: paths.map((path) => join(root, path)), json: true }
  await checkFiles(flags, { terminal, signal: new AbortController().signal }, plugins)
  return JSON.parse(output.stdout).files.flatMap(({ file, findings }) =>
    findings
      .filter(({ level }) => level !== 'note')
      .map(({ level, line, message }) => `${relative(root, file)}:${line} ${level}: ${message}`),
  )
}

const head = '[package]\nname = "a"\n'
const crate = (rest) => `${head}[lib]\ncrate-type = ["cdylib", "rlib"]\n${rest}`
const needing = (line) => crate(`[dependencies]\n${line}`)
const aomiToml = (name) =>
  `[app]\nname = "${name}"\ndisplay_name = "A"\npublic = true\nserver_tags = ["prod"]`

test.each([
  'aomi-sdk = "=3.0.1"',
  'aomi-sdk = { version = "= 3.0.1-rc.1", features = [] }',
  'aomi-sdk.version = "=3.0.1"',
  'aomi-sdk = { path = "../sdk" }',
  'aomi-sdk = { git = "https://git.example/sdk", rev = "abc" }',
  'aomi-sdk = "8"',
])('%s passes', async (line) => {
  expect(await check({ 'Cargo.toml': needing(line) })).toEqual([])
})

test.each([
  [needing('aomi-sdk = "3.0.1"'), /:6 error: .* Write "=3.0.1"/],
  [needing('aomi-sdk = "=3.0"'), /:6 error: aomi-sdk is not pinned/],
  [needing('aomi-sdk = ">=3.0.1"'), /:6 error: aomi-sdk is not pinned/],
  [needing('sdk = { package = "aomi-sdk", version = "*" }'), /:6 error: aomi-sdk is not pinned/],
  [crate('[dependencies.aomi-sdk]\nversion = "~3.0.1"'), /:5 error: aomi-sdk is not pinned/],
  [crate('[target.unix.dependencies]\naomi-sdk = "3"'), /:6 error: aomi-sdk is not pinned/],
  [needing('aomi-sdk = { git = "https://git.example/sdk" }'), /:6 warning: .* git branch/],
  [needing('aomi-sdk.workspace = true'), /:6 warning: .* was not checked/],
  [needing('aomi-sdk = “=3.0.1”'), /:6 error: .* curly quotes/],
])('a pin that does not hold is named on its line: %j', async (text, finding) => {
  expect(await check({ 'Cargo.toml': text })).toEqual([expect.stringMatching(finding)])
})

test.each([
  ['=3.0.1', []],
  ['3.0.1', [expect.stringMatching(/^app.Cargo.toml:6 error: .* in the workspace's Cargo.toml/)]],
])('a workspace gives its pin %s, and its other crates are left alone', async (pin, findings) => {
  const files = {
    'Cargo.toml': `[workspace.dependencies]\nsdk = { package = "aomi-sdk", version = "${pin}" }`,
    'app/Cargo.toml': needing('sdk.workspace = true'),
    'shared/Cargo.toml': `${head}[dependencies]\naomi-sdk = "3"`,
    'other/Cargo.toml': crate(''),
    'template/Cargo.toml': '[package]\nname = {{name}}',
  }
  expect(await check(files)).toEqual(findings)
  expect(await check(files, ['app'])).toEqual(findings)
  await expect(check(files, ['shared'])).rejects.toThrow('There is nothing to check.')
})

test.each([{ 'aomi.toml': aomiToml('a') }, { 'src/lib.rs': 'aomi_sdk::dyn_aomi_app!(app = A);' }])(
  'an App must be a cdylib: %j',
  async (sign) => {
    const files = { 'Cargo.toml': `${head}[dependencies]\naomi-sdk = "=3.0.1"`, ...sign }
    expect(await check(files)).toEqual([expect.stringContaining('Put crate-type = ["cdylib"]')])
  },
)

test("a crate beside a project's root aomi.toml is not taken for an App", async () => {
  expect(await check({ 'Cargo.toml': head, 'aomi.toml': '[[agents]]' })).toEqual([])
})

function manifestOf(name, namespaces = ['evm-core']) {
  const parameters_schema = { type: 'object', properties: {} }
  const tools = [{ name: 'get_price', description: 'Reads.', parameters_schema }]
  const fields = { name, version: '1', preamble: 'Use get_price.', tools, namespaces }
  return { ...fields, text: JSON.stringify({ ...fields, sdk_version: '6.0.1', ffi_version: 1 }) }
}
const journey = (expected_tools, rest = {}) =>
  JSON.stringify({ user_story: '', turns: [{ prompt: 'Hi', expected_tools }], ...rest }, null, 1)

test("a plugin is held against its own files, and not against another App's", async () => {
  const files = {
    'a/aomi.toml': aomiToml('alpha'),
    'a/test.json': journey({ must_call: ['get_prices', 'evm_stage_tx', 'a::get_price'] }),
    'a/tests/other.json': journey({ must_call: ['swap'] }, { x_app: 'b' }),
    'b/aomi.toml': aomiToml('b'),
    'b/test.json': journey({ must_call: ['swap'] }),
    'liba.so': '',
  }
  const findings = [
    expect.stringMatching(/aomi.toml:2 error: name is "alpha" here and "a" in the plugin's/),
    expect.stringMatching(/test.json:7 error: .* get_prices, .* The nearest is get_price\.$/),
  ]
  expect(await check(files, ['.'], { a: manifestOf('a') })).toEqual(findings)
  expect(await check(files, [], { a: manifestOf('a') })).toEqual(findings)
  expect(await check(files, ['a'], { 'liba.so': manifestOf('a') })).toEqual(findings)
  expect(await check(files, [], { 'liba.so': manifestOf('a') })).toEqual([])
})

test('a lacking tool is an error only where the journey cannot pass without it', async () => {
  const expected = { any_of: ['get_price', 'quote'], must_not_call: ['sell'] }
  const x_checks = [{ type: 'tool_order', tools: ['stage_tx'] }]
  const files = { 'test.json': journey(expected, { x_checks }) }
  expect(await check(files, [], { '.': manifestOf('a', []) })).toEqual([
    expect.stringContaining('warning: The journey names quote'),
    expect.stringContaining('warning: The journey names sell'),
    expect.stringContaining('error: The journey names stage_tx, a host tool that namespaces = []'),
  ])
})
