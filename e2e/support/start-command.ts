import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect } from '@playwright/test'
import { cargoEnv } from '#sandbox/plugins/testing/crates.ts'

/** The start command, as a builder runs it. No key of the machine's reaches it. */
export async function startCommand(servers, flags, env = {}) {
  const keys = {
    ANTHROPIC_API_KEY: '',
    OPENAI_API_KEY: '',
    OPENROUTER_API_KEY: '',
    AOMI_PROVIDER_KEY: '',
  }
  const child = spawn(process.execPath, ['dist/cli/main.js', '--no-open', ...flags], {
    env: { ...cargoEnv, ...keys, ...env },
  })
  const closed = once(child, 'close')
  const stop = async () => {
    child.kill()
    await closed
  }
  servers.push({ stop })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
  await expect
    .poll(() => output, { timeout: 200_000, intervals: [100] })
    .toMatch(/Sandbox chain: .*\n/)
  const urlOf = (name) => new RegExp(`${name}: (\\S+)`).exec(output)[1]
  return { url: urlOf('Playground'), urlOf, stop, output: () => output }
}
