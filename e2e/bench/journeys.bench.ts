import { execFileSync, execSync, spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { figure, median, printTable, report } from './table.ts'

/** Its runs shared one chain, and reviewed no card. */
const reference = '7cf2b99'
const rounds = 3
const command =
  'dist/cli/main.js test public/journeys/swap.test.json --model scripted-instant --repeat 100 --concurrency 4'

/** With today's packages, so that only the playground's own code differs. */
function buildReference(cwd: string) {
  const archive = join(cwd, 'sources.tar')
  execFileSync('git', ['archive', '--output', archive, reference])
  execFileSync('tar', ['-xf', archive], { cwd })
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'), 'junction')
  execSync('npx vite build --ssr src/cli/main.ts', {
    cwd,
    env: { ...process.env, NODE_ENV: 'production' },
  })
}

function secondsIn(cwd: string) {
  const startedAt = performance.now()
  const { stdout } = spawnSync(process.execPath, command.split(' '), { cwd, encoding: 'utf8' })
  expect(stdout).toMatch(/^100 passed$/m)
  return (performance.now() - startedAt) / 1000
}

test('100 repeats of a journey', ({ browser }) => {
  const isKnown = spawnSync('git', ['cat-file', '-e', reference]).status === 0
  test.skip(!isKnown, `It needs commit ${reference} in the checkout's history.`)
  test.setTimeout(600_000)
  const folder = mkdtempSync(join(tmpdir(), 'journeys-bench-'))
  try {
    buildReference(folder)
    const pairs = Array.from({ length: rounds }, () => [secondsIn(folder), secondsIn('.')])
    const [before, now] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])))
    report(`100 swap journeys, 4 at a time, against commit ${reference}`, {
      value: now / before,
      atMost: 1.25,
      unit: 'times',
      detail: `${figure(now)} against ${figure(before)} s`,
    })
    printTable(browser.version())
  } finally {
    rmSync(folder, { recursive: true })
  }
})
