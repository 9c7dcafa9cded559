import { truncateSync } from 'node:fs'
import { join, sep } from 'node:path'
import { expect, test, vi } from 'vitest'
import { cargoTarget, faultsCrate, needsCargo } from '#sandbox/plugins/testing/crates.ts'
import { check as checkCommand, checkFiles } from './check-files.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

async function check(root, names = ['.'], flags = {}) {
  const { terminal, output } = capturedTerminal()
  const paths = names.map((name) => join(root, name))
  const { signal } = new AbortController()
  const status = await checkFiles({ paths, ...flags }, { terminal, signal })
  return {
    status,
    stdout: output.stdout,
    lines: output.stdout.replaceAll(root + sep, '').split('\n'),
  }
}

test('drafts and unknown keys are notes, each file is read once, and build folders are skipped', async () => {
  const root = folderWith({
    'test.json': '{"user_story": "a"}',
    'b.test.json':
      '{"user_story": "b", "turns": [{"prompt": "Hi"}], "final_assertion": {},\n "odd": 1}',
    'node_modules/test.json': '{',
    'target/test.json': '{',
    'latest.json': '{',
  })
  expect(await check(root, ['.', 'test.json'])).toMatchObject({
    status: 0,
    lines: [
      'b.test.json:2:2: note: odd is not a known key, and is ignored.',
      'test.json: note: This is a draft: it has no turns to run.',
      'Checked 2 files: 0 errors, 0 warnings, 2 notes',
      '',
    ],
  })
})

test('each kind of file is held to its own rules', async () => {
  const root = folderWith({
    'aomi.toml': '[app]\nname = "Bad Name"\naccess_token = "planted"',
    'tests/a.json': '{\n  "user_story" 1}',
    'plugin.json': '{"name": "Bad Name", "tools": []}',
    'app_test.json': '{"prompt_turns": []}',
  })
  const { status, stdout } = await check(root, ['.', 'plugin.json', 'app_test.json'], {
    json: true,
  })
  const { files } = JSON.parse(stdout)
  expect(files.map(({ kind, valid }) => [kind, valid])).toEqual(
    ['aomi.toml', 'journey', 'plugin manifest', 'app_test.json'].map((kind) => [kind, false]),
  )
  expect(files[1].findings[0]).toMatchObject({ line: 2, column: 16 })
  expect(stdout).not.toContain('planted')
  expect(status).toBe(1)
})

test('notes on style fold into one line until --style lists them', async () => {
  const tools = [
    { name: 'a', description: 'A.', parameters_schema: { type: 'object', properties: {} } },
  ]
  const manifest = { sdk_version: '5.1.2', name: 'a', version: '1', preamble: 'Use a.', tools }
  const root = folderWith({ 'a.json': JSON.stringify(manifest, null, 1) })
  const summary = ['Checked 1 file: 0 errors, 0 warnings, 2 notes', '']
  expect((await check(root, ['a.json'])).lines).toEqual([
    '2 notes on style. Add --style to list each.',
    ...summary,
  ])
  expect((await check(root, ['a.json'], { style: true })).lines).toEqual([
    expect.stringMatching(/^a.json:6:2: note: The App has 1 tool/),
    expect.stringMatching(/^a.json:8:4: note: Aomi advises a name/),
    ...summary,
  ])
})

test('a file too large to read whole is refused', async () => {
  const root = folderWith({ 'test.json': '' })
  truncateSync(join(root, 'test.json'), 2 ** 31)
  expect((await check(root)).lines[0]).toContain('error: test.json is over 1 MB')
})

test('a missing path and an empty folder are refused', async () => {
  await expect(check(folderWith({}), ['gone'])).rejects.toThrow('cannot be read')
  await expect(check(folderWith({}))).rejects.toThrow('No journey was found.')
})

test.runIf(needsCargo())(
  '--plugin holds a journey against the built App',
  async () => {
    vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
    const turns = [{ prompt: 'Hi', expected_tools: { must_call: ['echo', 'ecko'] } }]
    const paths = [folderWith({ 'test.json': JSON.stringify({ user_story: '', turns }) })]
    const { terminal, output } = capturedTerminal()
    const { signal } = new AbortController()
    expect(await checkCommand({ paths, plugin: [faultsCrate] }, { terminal, signal })).toBe(1)
    expect(output.stdout.match(/The journey names.*/g)).toEqual([
      'The journey names ecko, which the App lacks. The nearest is echo.',
    ])
  },
  120_000,
)
