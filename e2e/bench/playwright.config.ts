import { resolve } from 'node:path'
import { defineConfig } from '@playwright/test'
import tests from '../../playwright.config.ts'

export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: '*.bench.ts',
  outputDir: resolve(tests.outputDir),
  fullyParallel: false,
  workers: 1,
  timeout: 240_000,
})
