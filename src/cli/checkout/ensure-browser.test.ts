import { afterEach, expect, test, vi } from 'vitest'
import { ensureBrowser } from './ensure-browser.js'
import { run } from './run.js'

vi.mock('node:fs', () => ({ existsSync: (path) => path === '/etc/debian_version' }))
vi.mock('./find-browser.js', () => ({ findBrowser: () => undefined }))
vi.mock('./run.js', () => ({
  run: vi.fn(),
  cannotRun(advice) {
    throw new Error(advice)
  },
}))
afterEach(() => vi.restoreAllMocks())

test.each([
  [1000, /\n {2}sudo apt-get update && sudo apt-get install chromium$/, false],
  [0, /set CHROME_PATH/, true],
])('on Debian with no browser, user %i never runs sudo', (uid, advice, runsApt) => {
  vi.mocked(run).mockClear()
  vi.spyOn(console, 'error').mockReturnValue()
  vi.spyOn(process, 'getuid').mockReturnValue(uid)
  expect(ensureBrowser).toThrow(advice)
  const ran = vi.mocked(run).mock.calls.join('\n')
  expect(ran).not.toContain('sudo')
  expect(ran.includes('apt-get')).toBe(runsApt)
})
