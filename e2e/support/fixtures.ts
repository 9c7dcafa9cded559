import { test as base, expect } from '@playwright/test'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { installGuards } from './guards.ts'
import { installWallet } from './install-wallet.ts'
import { type Playground, type SandboxOptions, startPlayground } from './start-playground.ts'
import type { WalletChains } from './wallet-core.ts'

type Fixtures = {
  /** With `test.use`, gives each test a sandbox of its own with these options. */
  sandboxOptions: SandboxOptions
  /** By default the wallet knows the sandbox chain and starts on it. `chains` replaces that. */
  walletOptions: Partial<WalletChains>
  servers: { stop(): Promise<void> }[]
  startPlayground: typeof startPlayground
  startProxy: (options?: {
    target?: string
    secure?: boolean
  }) => ReturnType<typeof startFaultProxy>
  playground: Playground
  chain: Playground['chain']
  wallet: Awaited<ReturnType<typeof installWallet>>
  guards: Awaited<ReturnType<typeof installGuards>>
}

export const test = base.extend<Fixtures, { sharedPlayground: Playground }>({
  sandboxOptions: [undefined, { option: true }],
  walletOptions: [{}, { option: true }],

  sharedPlayground: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const playground = await startPlayground()
      await use(playground)
      await playground.stop()
    },
    { scope: 'worker' },
  ],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern.
  async servers({}, use) {
    const servers = []
    await use(servers)
    for (const server of servers.reverse()) await server.stop()
  },

  async startPlayground({ servers }, use) {
    await use(async (options) => {
      const playground = await startPlayground(options)
      servers.push(playground)
      return playground
    })
  },

  async startProxy({ servers, playground }, use) {
    await use(async ({ target = playground.info.backendUrl, secure } = {}) => {
      const proxy = await startFaultProxy(target, { secure })
      servers.push(proxy)
      return proxy
    })
  },

  async playground({ sandboxOptions, sharedPlayground, startPlayground }, use) {
    if (sandboxOptions) return use(await startPlayground(sandboxOptions))
    await use(sharedPlayground)
    // The next test gets a sandbox that runs and mines, whatever this one did to it.
    const { isSandboxRunning, chain, restartSandbox } = sharedPlayground
    if (!isSandboxRunning() || !(await chain.getAutomine())) await restartSandbox()
  },

  // The context depends on this, so pages close before any server stops.
  baseURL: ({ playground }, use) => use(playground.url),

  chain: ({ playground }, use) => use(playground.chain),

  async wallet({ context, playground, walletOptions }, use) {
    const { id, rpcUrl } = playground.info.chain
    await use(
      await installWallet(context, { chainId: id, chains: { [id]: rpcUrl }, ...walletOptions }),
    )
  },

  guards: [
    async ({ context }, use) => {
      const guards = await installGuards(context)
      await use(guards)
      expect(guards.problems(), 'what the guards caught').toEqual([])
    },
    { auto: true },
  ],
})
