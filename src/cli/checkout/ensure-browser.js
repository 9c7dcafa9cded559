import { existsSync } from 'node:fs'
import { findBrowser } from './find-browser.js'
import { cannotRun, run } from './run.js'

/** Gets a browser for the tests when there is none: Playwright's own, or else Debian's package. */
export function ensureBrowser() {
  if (!findBrowser()) {
    console.error("Downloading Playwright's Chromium…")
    run('npx playwright install --no-shell chromium')
  }
  if (!findBrowser() && existsSync('/etc/debian_version')) {
    console.error("Installing Debian's chromium package…")
    const asRoot = process.getuid() === 0 ? '' : 'sudo '
    const apt = `${asRoot}env DEBIAN_FRONTEND=noninteractive apt-get -qq`
    run(`${apt} update; ${apt} install --no-install-recommends chromium`)
  }
  if (!existsSync(findBrowser() ?? '')) {
    cannotRun('No browser was found, so set CHROME_PATH to a Chrome or Chromium executable.')
  }
}
