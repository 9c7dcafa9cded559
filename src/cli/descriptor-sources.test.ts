import { expect, onTestFinished, test } from 'vitest'
import { lockerFiles } from '#core/evm/descriptors/testing/locker.ts'
import { serveRegistry } from '#core/evm/descriptors/testing/serve-registry.ts'
import { apps } from '#sandbox/apps/apps.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { locker, lockerApp } from '#sandbox/testing/locker-app.ts'
import { chat } from './chat.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'
import { folderWith } from './testing/folder-with.ts'

test("chat and test show a descriptor's words, and say whose they are", async () => {
  const files = lockerFiles(8453, locker)
  const registry = await serveRegistry((path) => files[path])
  onTestFinished(registry.stop)
  // As a builder's own App, it would answer only the command that started the sandbox.
  apps.push(lockerApp)
  const sandbox = await startSandbox({ chainId: 8453, paceMs: 1 })
  onTestFinished(sandbox.stop)
  const address = `0x${'4'.repeat(40)}`
  const journey = {
    user_story: 'Locking tokens',
    wallet_seed: { address, chain_id: 8453 },
    turns: [{ prompt: 'Lock', expected_tools: { must_call: ['evm_stage_tx'] } }],
  }
  const paths = [folderWith({ 'lock.test.json': JSON.stringify(journey) })]
  async function run(command, flags) {
    const { terminal, output } = capturedTerminal()
    const shared = { backendUrl: sandbox.info.backendUrl, app: 'locker', descriptors: registry.url }
    await command({ ...shared, ...flags }, { terminal, signal: new AbortController().signal })
    return output.stdout
  }

  const asking = { prompt: 'Lock', address, chainId: 8453 }
  expect(await run(chat, { ...asking, descriptors: 'off' })).toContain('cannot be decoded')
  expect(registry.requests).toEqual([])
  for (const text of [await run(chat, asking), await run(testJourneys, { paths, json: true })]) {
    expect(text).toMatch(/Lock 5,000,000 base units of token \S+ for 0x2222…2222/)
    expect(text).toContain('credited to “Acme”')
  }
  expect(registry.requests).toHaveLength(2)
})
