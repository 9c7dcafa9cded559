import { existsSync } from 'node:fs'
import { findBrowser } from './find-browser.js'
import { cannotRun, run } from './run.js'

/** Gets a browser for the tests when there is none: Playwright's own, or else Debian's package, which only root installs. */
export function ensureBrowser() {
  if (!findBrowser()) {
    console.error("Downloading Playwright's Chromium…")
    run('npx playwright install --no-shell chromium')
  }
  if (!findBrowser() && existsSync('/etc/debian_version')) {
    if (process.getuid() !== 0) {
      cannotRun(
        'No browser was found. Set CHROME_PATH to one, or install one and test again:\n  sudo apt-get update && sudo apt-get install chromium',
      )
    }
    console.error("Installing Debian's chromium package…")
    const apt = `env DEBIAN_FRONTEND=noninteractive apt-get -qq`
    run(`${apt} update; ${apt} install --no-install-recommends chromium`)
  }
  if (!existsSync(findBrowser() ?? '')) {
    cannotRun('No browser was found, so set CHROME_PATH to a Chrome or Chromium executable.')
  }
}
