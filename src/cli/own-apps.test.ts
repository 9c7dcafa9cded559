import { join } from 'node:path'
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startModelServer, tipper } from '#sandbox/model/testing/model-server.ts'
import {
  cargoTarget,
  faultsCrate,
  needsCargo,
  tipJarCrate,
} from '#sandbox/plugins/testing/crates.ts'
import { chat } from './chat.ts'
import { chooseProvider } from './choose-provider.ts'
import { explainError } from './explain-error.ts'
import { loadEnvFile } from './load-env-file.ts'
import { withPlugins } from './own-apps.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((name) =>
    /_(API|PROVIDER)_KEY$|_BASE_URL$/.test(name),
  )) {
    vi.stubEnv(name, undefined)
  }
  vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
  return () => vi.unstubAllEnvs()
})

async function run(command, flags) {
  const { terminal, output } = capturedTerminal()
  const status = await command(flags, { terminal, signal: new AbortController().signal })
  return { status, said: output.stdout + output.stderr }
}

async function modelAt(decide, models?) {
  const server = await startModelServer(decide, models)
  onTestFinished(server.stop)
  return server
}

test.each([
  [
    { model: 'x' },
    { OPENAI_API_KEY: 'b', OPENROUTER_API_KEY: 'c' },
    { kind: 'openai', key: 'b', models: ['x'] },
  ],
  [
    { provider: 'openrouter', model: ['x', 'scripted'] },
    { OPENAI_API_KEY: 'b' },
    { key: undefined, models: ['x'], unusable: expect.stringContaining('Set OPENROUTER_API_KEY,') },
  ],
  [
    { providerUrl: 'http://127.0.0.1:9/v1', model: 'x' },
    { OPENAI_API_KEY: 'b' },
    { kind: 'compatible', key: undefined, unusable: undefined },
  ],
])('a provider gets only its own key: %j', async (flags, env, expected) => {
  expect(await chooseProvider(flags, env)).toMatchObject(expected)
})

test.each([
  [
    'anthropic',
    ['claude-opus-6', 'claude-sonnet-4-20250514', 'claude-sonnet-5-5', 'claude-sonnet-5'],
    2,
  ],
  ['openai', ['gpt-5', 'gpt-6.1-sol', 'gpt-6.1-terra', 'gpt-7-realtime', 'text-embedding-4'], 2],
  ['openrouter', ['anthropic/claude-sonnet-4.6', 'anthropic/claude-sonnet-5.5', 'openai/gpt-9'], 1],
])("%s's default model is the newest of its family that it lists", async (provider, listed, at) => {
  const choose = async (models) =>
    chooseProvider(
      {},
      {
        [`${provider.toUpperCase()}_API_KEY`]: 'key',
        [`${provider.toUpperCase()}_BASE_URL`]: (await modelAt(tipper, models)).url,
      },
    )
  expect(await choose(listed)).toMatchObject({ models: [listed[at]], unusable: undefined })
  expect((await choose(['new-name'])).unusable).toContain('It lists new-name. Restart with --model')
})

test('a key is not sent in the clear', async () => {
  const choosing = chooseProvider(
    { providerUrl: 'http://models.invalid/v1', model: 'x' },
    { AOMI_PROVIDER_KEY: 'k' },
  )
  await expect(choosing).rejects.toThrow('A key is not sent over plain http')
})

describe.runIf(needsCargo())('with cargo', { timeout: 300_000 }, () => {
  test.each(['g2', 'thread'])(
    "the example's journey loads its crate and passes on %s",
    async (protocol) => {
      const { url: providerUrl, requests } = await modelAt(tipper, ['listed'])
      const { status, said } = await run(testJourneys, {
        paths: [tipJarCrate],
        providerUrl,
        protocol,
      })
      expect(said).toContain('1 passed')
      expect(status).toBe(0)
      expect(requests[0].body.model).toBe('listed')
    },
  )

  test("a provider's failure is an error, and a model's wrong turn a failure", async () => {
    const { url: providerUrl } = await modelAt(
      ({ body }) =>
        body.model === 'broke'
          ? { status: 402, body: { error: { message: 'Pay.' } } }
          : { text: 'No.' },
      ['broke', 'lazy'],
    )
    const flags = { paths: [tipJarCrate], providerUrl }
    expect(await run(testJourneys, { ...flags, model: ['broke'] })).toEqual({
      status: 2,
      said: expect.stringContaining('has no credit'),
    })
    expect((await run(testJourneys, { ...flags, model: ['lazy'] })).status).toBe(1)
  })

  test('a plugin is told a made-up outcome only with leave', async () => {
    const { url: providerUrl, requests } = await modelAt(tipper, ['listed'])
    const callback_after = { type: 'wallet_eip712_response', signature: `0x${'1b'.repeat(65)}` }
    const journey = { user_story: 'S', turns: [{ prompt: 'Hi', callback_after }] }
    const paths = [folderWith({ 'test.json': JSON.stringify(journey) })]
    expect(await run(testJourneys, { paths, plugin: [tipJarCrate], providerUrl })).toEqual({
      status: 2,
      said: expect.stringContaining('pass --allow-made-up-callbacks'),
    })
    expect(requests).toEqual([])
  })

  test("a build shows its progress, and the compiler's error keeps its lines", async () => {
    const crate = folderWith({
      'Cargo.toml': '[package]\nname = "broken"\nedition = "2021"\n[lib]\ncrate-type = ["cdylib"]',
      'src/lib.rs': 'fn a() -> u8 { "" }',
    })
    const { said } = await run(
      (flags, context) =>
        withPlugins(flags, context, vi.fn()).catch((error) =>
          explainError(error, context.terminal),
        ),
      { plugin: [crate] },
    )
    expect(said).toMatch(/^Compiling broken .*^ {2}error\[E0308\].*^ {2}1 \| fn a\(\)/ms)
  })

  test('chat tells of thinking and cost, and --max-cost stops a round', async () => {
    const name = 'anthropic/claude-sonnet-4.5'
    const paid = { reasoning: 'Let me see.', usage: { input: 5000, output: 10 }, cost: 0.01 }
    const model = await modelAt((request) => ({ ...tipper(request), ...paid }), [name])
    vi.stubEnv('OPENROUTER_API_KEY', 'sk-or-0123456789')
    vi.stubEnv('OPENROUTER_BASE_URL', model.openRouterUrl)
    const { said } = await run(chat, { plugin: [tipJarCrate], prompt: 'Hi' })
    expect(said).toContain('[thinking, step 1] Let me see.')
    expect(said).toContain(`${name}: 1 step, tokens 5,000 in (0 cached), 10 out, cost $0.01`)

    const round = await run(testJourneys, { paths: [tipJarCrate], repeat: 3, maxCost: 15_000_000n })
    expect(round.said).toContain(
      '2 runs did not start. The round was stopped at $0.02, since --max-cost is $0.015',
    )
    expect(round).toEqual({ status: 2, said: expect.stringContaining('0 passed, 3 errors') })
  })

  test('with no key, chat says which variable to set', async () => {
    const chatting = run(chat, { plugin: [tipJarCrate], prompt: 'Hi' })
    await expect(chatting).rejects.toMatchObject({
      hint: expect.stringContaining('Set ANTHROPIC_API_KEY'),
    })
  })

  test("the plugin's environment has the file's variables, and none of the playground's keys under any name", async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'sk-ant-0123456789')
    vi.stubEnv('AOMI_API_KEY_INVOICES', 'app-0123456789')
    vi.stubEnv('AOMI_API_KEY', 'short')
    vi.stubEnv('AOMI_ACCOUNT_TOKEN', 'token')
    vi.stubEnv('COPY_OF_FLAG', 'flag-0123456789')
    for (const name of ['ENDPOINT', 'OPENAI_API_KEY', 'COPY']) vi.stubEnv(name, undefined)
    const text =
      '\ufeffENDPOINT="http://127.0.0.1:9"\r\n   \r\nOPENAI_API_KEY=sk-0123456789\r\nCOPY=Bearer sk-ant-0123456789\r\n'
    loadEnvFile(join(folderWith({ '.env': text }), '.env'))
    expect(process.env.OPENAI_API_KEY).toBe('sk-0123456789')
    const { status: seen } = await run(
      (flags, context) =>
        withPlugins(flags, context, ([{ build }]) =>
          build.call({
            name: 'env',
            args: '{}',
            sessionId: '',
            callId: '',
            stateAttributes: {},
            secrets: {},
            signal: context.signal,
          }),
        ),
      { plugin: [faultsCrate], apiKey: 'flag-0123456789' },
    )
    expect(seen.json).toContain('ENDPOINT')
    expect(seen.json).not.toMatch(/_API_KEY|AOMI_ACCOUNT_TOKEN|COPY/)
  })
})
