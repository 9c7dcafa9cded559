import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts'],
    // No test, and no command that one starts, asks the public registry of descriptors.
    env: { AOMI_DESCRIPTORS: 'off' },
    // Half of a test's time goes on waiting for chains and servers, so two cores carry four.
    maxWorkers: 4,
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
