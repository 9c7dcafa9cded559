import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { servePage } from '../../src/cli/serve-page.ts'
import { chainClient } from './chain-client.ts'

export type SandboxOptions = Parameters<typeof startSandbox>[0]
export type Playground = Awaited<ReturnType<typeof startPlayground>>

const pageDir = resolve(process.env.PAGE_DIR ?? 'dist/page')

/** The production build beside a real sandbox, all on free ports. */
export async function startPlayground(overrides?: SandboxOptions) {
  if (!existsSync(pageDir)) throw new Error(`No page in ${pageDir}: run "npm run build" first.`)
  const options = {
    backendPort: 0,
    chainPort: 0,
    paceMs: 5,
    guestSignInsPerHour: 100_000,
    ...overrides,
  }
  let sandbox = await startSandbox(options)
  let running = true
  const { info } = sandbox
  const page = await servePage({ port: 0, sandbox: info, pageDir, descriptors: 'off' })

  async function stopSandbox() {
    if (running) await sandbox.stop()
    running = false
  }

  return {
    url: page.url,
    info,
    contracts: sandbox.contracts,
    chain: chainClient(info.chain),
    isSandboxRunning: () => running,
    /** The page stays up. */
    stopSandbox,
    /** A new backend and chain on the same ports, whether or not the old ones still run. */
    async restartSandbox() {
      await stopSandbox()
      sandbox = await startSandbox({
        ...options,
        backendPort: Number(new URL(info.backendUrl).port),
        chainPort: Number(new URL(info.chain.rpcUrl).port),
      })
      running = true
    },
    async stop() {
      await page.stop()
      await stopSandbox()
    },
  }
}
