import { readdirSync, readFileSync } from 'node:fs'
import { defineConfig } from 'vitest/config'

const files = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.test.ts'))
  .map((name) => `src/${name.replaceAll('\\', '/')}`)

/** A file that replaces a module, a global or the clock needs a process of its own. */
const isolated = files.filter((file) =>
  /vi\.(mock|stub|useFakeTimers)/.test(readFileSync(file, 'utf8')),
)

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'isolated', include: isolated } },
      // Importing the source afresh for each file would take a quarter of the run.
      {
        extends: true,
        test: { name: 'shared', include: files, exclude: isolated, isolate: false },
      },
    ],
    // No test, and no command that one starts, asks the public registry of descriptors.
    env: { AOMI_DESCRIPTORS: 'off' },
    // Half of a test's time goes on waiting for chains and servers, so two cores carry four.
    maxWorkers: 4,
    // Each process imports afresh, and viem alone is hundreds of modules.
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
