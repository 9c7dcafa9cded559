import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts'],
    // No test, and no command that one starts, asks the public registry of descriptors.
    env: { AOMI_DESCRIPTORS: 'off' },
    // The default leaves a core idle, which on two cores runs one file at a time.
    maxWorkers: 2,
    // Each file imports afresh, and viem alone is hundreds of modules.
    deps: {
      optimizer: {
        ssr: {
          enabled: true,
          include: [
            'viem',
            'viem/accounts',
            'viem/actions',
            'viem/chains',
            'viem/siwe',
            'viem/utils',
          ],
        },
      },
    },
    // Many tests start a real chain, which takes a few seconds on a busy machine.
    testTimeout: 30_000,
    hookTimeout: 30_000,
  },
})
