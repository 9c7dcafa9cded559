import { defineConfig } from '@playwright/test'
import { findBrowser } from './src/cli/checkout/find-browser.js'

// No command that a test starts asks the public registry of descriptors.
process.env.AOMI_DESCRIPTORS = 'off'

const disabledFeatures = [
  // For every test's window, these start renderers that cost as much as the page does.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'SpareRendererForSitePerProcess',
  // Chromium takes one list only, so what we need of Playwright's own is repeated.
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsUpgrades',
  'HttpsFirstBalancedModeAutoEnable',
  'PaintHolding',
  'ThirdPartyStoragePartitioning',
  'AimEnabled',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PreconnectToSearch',
]

export default defineConfig({
  testDir: 'e2e',
  outputDir: process.env.RESULTS_DIR ?? 'test-results',
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  retries: 0,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    // The fault proxy's certificate is self-signed.
    ignoreHTTPSErrors: true,
    launchOptions: {
      executablePath: findBrowser(),
      args: [
        `--disable-features=${disabledFeatures}`,
        // Nothing off loopback resolves. One name lets a test's own server pose as hosted.
        '--host-resolver-rules=MAP hosted.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
      ],
    },
  },
})
