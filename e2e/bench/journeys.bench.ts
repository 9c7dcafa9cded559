import { execFile, execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { networkInterfaces, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from '@playwright/test'
import { cargoEnv, needsCargo, tipJarCrate } from '../../src/sandbox/plugins/testing/crates.ts'
import { startInstantModel } from './instant-model.ts'
import { median, printTable, report } from './table.ts'

const { PROMPTFOO: peer, PROMPTFOO_NODE: peerNode = process.execPath } = process.env
const rounds = Number(process.env.ROUNDS ?? 3)
const sizes = [1, 100, 1000]
const command = resolve('dist/cli/main.js')

function buildPlugin(): string {
  const options = { cwd: tipJarCrate, env: cargoEnv, encoding: 'utf8', maxBuffer: 1e8 } as const
  const lines = execFileSync('cargo', ['build', '--locked', '--message-format=json'], options)
  const messages = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  return messages.findLast(({ target }) => target?.kind.includes('cdylib')).filenames[0]
}

/** The same cases for both: a prompt of its own, and a check that the answer holds it. */
function writeCases(cwd: string, size: number, modelUrl: string) {
  const prompts = Array.from({ length: size }, (_, index) => `This is case ${index}.`)
  mkdirSync(cwd)
  for (const [index, prompt] of prompts.entries()) {
    const x_checks = [{ type: 'answer', contains: prompt }]
    const journey = { user_story: prompt, turns: [{ prompt }], x_checks }
    writeFileSync(join(cwd, `${index}.test.json`), JSON.stringify(journey))
  }
  const config = {
    prompts: ['{{prompt}}'],
    providers: [{ id: 'openai:chat:instant', config: { apiBaseUrl: modelUrl, apiKey: 'none' } }],
    tests: prompts.map((prompt) => ({
      vars: { prompt },
      assert: [{ type: 'contains', value: prompt }],
    })),
  }
  writeFileSync(join(cwd, 'peer.json'), JSON.stringify(config))
}

test('one-prompt cases, live and replayed', async () => {
  test.skip(!needsCargo(), 'It needs cargo.')
  test.setTimeout(900_000)
  const isOffline = Object.values(networkInterfaces())
    .flat()
    .every(({ internal }) => internal)
  if (peer && !isOffline) {
    throw new Error('promptfoo reports its use. Run this where there is no network but loopback.')
  }
  const plugin = buildPlugin()
  const model = await startInstantModel()
  const folder = mkdtempSync(join(tmpdir(), 'journeys-bench-'))
  const env = {
    ...process.env,
    FORCE_COLOR: '0',
    PROMPTFOO_CONFIG_DIR: join(folder, 'promptfoo'),
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
  }

  async function measure(size: number) {
    const cwd = join(folder, `${size}`)
    writeCases(cwd, size, model.url)

    /** Every case must pass, and the model must have been asked `asks` times. */
    async function seconds(node: string, args: string[], asks: number) {
      const [startedAt, before] = [performance.now(), model.answers()]
      const { stdout } = await promisify(execFile)(node, args, { cwd, env, maxBuffer: 1e8 })
      const ms = performance.now() - startedAt
      expect(stdout.replaceAll(',', '')).toMatch(new RegExp(`\\b${size} passed`))
      expect(model.answers() - before).toBe(asks)
      return ms / 1000
    }
    const ours = [command, 'test', '.', '--plugin', plugin, '--concurrency', '4']
    const live = [...ours, '--provider-url', model.url, '--model', 'instant']
    const theirs = [peer, ...'eval --config peer.json --no-cache --max-concurrency 4'.split(' ')]

    // These also warm the disk's cache, and let promptfoo make its database.
    await seconds(process.execPath, [...live, '--record'], size)
    if (peer && size === sizes[0]) await seconds(peerNode, theirs, size)
    const times = { live: [], replayed: [], peer: [] }
    for (let round = 0; round < rounds; round++) {
      times.live.push(await seconds(process.execPath, live, size))
      times.replayed.push(await seconds(process.execPath, [...ours, '--replay'], 0))
      if (peer) times.peer.push(await seconds(peerNode, theirs, size))
    }
    for (const way of ['live', 'replayed']) {
      const title = `${size.toLocaleString('en')} ${size === 1 ? 'case' : 'cases'}, ${way}`
      const [value, other] = [median(times[way]), median(times.peer)]
      if (!peer) report(title, { value, unit: 's' })
      else {
        const detail = `${value.toFixed(2)} against ${other.toFixed(2)} s`
        report(`${title}, against promptfoo`, {
          value: value / other,
          atMost: 0.5,
          unit: 'times',
          detail,
        })
      }
    }
  }

  try {
    for (const size of sizes) await measure(size)
    printTable()
  } finally {
    await model.stop()
    rmSync(folder, { recursive: true })
  }
})
