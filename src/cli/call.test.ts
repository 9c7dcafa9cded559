import { describe, expect, test, vi } from 'vitest'
import { cargoTarget, faultsCrate, needsCargo } from '#sandbox/plugins/testing/crates.ts'
import { handMadeApp } from '#sandbox/testing/hand-made-app.ts'
import { randomAddress, sandboxForFile } from '#sandbox/testing/visitor.ts'
import { call } from './call.ts'
import { describeError } from './explain-error.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'

async function run(flags) {
  const { terminal, output } = capturedTerminal()
  const context = { terminal, signal: new AbortController().signal }
  return { status: await call({ args: '{}', ...flags }, context), ...output }
}

describe.runIf(needsCargo())('on a plugin', { timeout: 60_000 }, () => {
  vi.stubEnv('CARGO_TARGET_DIR', cargoTarget.CARGO_TARGET_DIR)
  const plugin = [faultsCrate]

  test('the result alone goes to stdout, with every digit', async () => {
    const { status, stdout, stderr } = await run({
      plugin,
      tool: 'echo',
      args: `{"wei":${2n ** 200n}}`,
    })
    expect([status, stdout]).toEqual([0, `{\n  "wei": ${2n ** 200n}\n}\n`])
    expect(stderr).toMatch(/echo ran in \d+ ms\./)
  })

  test('the plugin sees the address', async () => {
    const address = randomAddress()
    expect((await run({ plugin, tool: 'context', address, protocol: 'g3' })).stdout).toContain(
      address,
    )
  })

  test('a tool that fails gives status 1', async () => {
    const { status, stdout } = await run({ plugin, tool: 'fail', json: true })
    expect(status).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      app: 'faults',
      status: 'failed',
      error: 'It failed on purpose.',
    })
  })
})

describe('what cannot be run says why', () => {
  const guarded = sandboxForFile({ own: [handMadeApp()] })

  test.each([
    [{ args: "{'coin': 'eth'}" }, 'one JSON object'],
    [{ address: randomAddress() }, 'Leave out --address'],
    [{}, 'Give this command --plugin in place of --backend-url'],
    [{ protocol: 'june' }, 'Use a backend with the Agent API'],
  ])('%j', async (flags, hint) => {
    const { backendUrl } = guarded.info
    const error = await run({ backendUrl, tool: 'echo', ...flags }).catch(describeError)
    expect(error.hint).toContain(hint)
  })
})
