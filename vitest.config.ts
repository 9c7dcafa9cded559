import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Many tests start a real chain, which takes a few seconds on a busy machine.
  test: { include: ['src/**/*.test.ts'], testTimeout: 30_000, hookTimeout: 30_000 },
})
