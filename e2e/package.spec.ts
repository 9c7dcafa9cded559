import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { expect } from '@playwright/test'
import { cargoTarget, needsCargo } from '#sandbox/plugins/testing/crates.ts'
import { cards, expectState, say, transcript } from './support/drive.ts'
import { test as base } from './support/fixtures.ts'
import { saveAndSkipToEnd } from './support/saved-page.ts'

const env = { ...process.env, ...cargoTarget, FORCE_COLOR: undefined, NODE_PATH: undefined }
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).map((f) => join(folder, f))
const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'))
/** Root may write to a read-only folder, so the tests also compare these. */
const changeTimes = (folder) => [folder, ...filesIn(folder)].map((f) => [f, fs.statSync(f).mtimeMs])

const test = base.extend({
  tarball: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const folder = fs.mkdtempSync(join(tmpdir(), 'aomi-tarball-'))
      execFileSync('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder])
      await use(filesIn(folder)[0])
      fs.rmSync(folder, { recursive: true })
    },
    { scope: 'worker' },
  ],

  /** Unpacks the tarball read-only, beside nothing but the packages of the named manifest fields. */
  async install({ tarball }, use) {
    const root = fs.mkdtempSync(join(tmpdir(), 'aomi-install-'))
    const [home, cwd] = [join(root, 'package'), join(root, 'work')]
    const children = []
    await use((...fields) => {
      execFileSync('tar', ['-xzf', tarball, '-C', root])
      execFileSync('chmod', ['-R', 'a-w', home])
      fs.mkdirSync(cwd)
      const manifest = readJson(join(home, 'package.json'))
      for (const name of fields.flatMap((field) => Object.keys(manifest[field]))) {
        fs.mkdirSync(join(root, 'node_modules', name, '..'), { recursive: true })
        fs.symlinkSync(resolve('node_modules', name), join(root, 'node_modules', name))
      }
      const bin = join(home, manifest.bin['aomi-playground'])
      return {
        root,
        home,
        cwd,
        run: (...args) => spawnSync('node', [bin, ...args], { cwd, env, encoding: 'utf8' }),
        async start(...args) {
          const child = spawn('node', [bin, '--port=0', '--no-open', ...args], { cwd, env })
          children.push({ child, closed: once(child, 'close') })
          const [lines] = await once(child.stdout, 'data')
          return { lines: `${lines}`, url: /http\S+/.exec(lines)[0], stderr: child.stderr }
        },
      }
    })
    for (const { child, closed } of children) if (child.kill()) await closed
    execFileSync('chmod', ['-R', 'u+w', root])
    fs.rmSync(root, { recursive: true })
  },
})

test.skip(process.platform === 'win32', 'The package is unpacked with POSIX tools.')
// One worker, so that the package is packed once.
test.describe.configure({ mode: 'default' })

test('the package runs read-only, with no development dependencies', async ({ install, page }) => {
  const { home, cwd, run, start } = install('dependencies', 'optionalDependencies')
  const before = changeTimes(home)

  const chat = run('chat', '--app', 'swap', '--prompt', 'Quote 100 USDC for WETH')
  expect(chat).toMatchObject({ status: 0, stdout: expect.stringContaining('WETH') })
  expect(run('examples').status).toBe(0)
  const journey = run('test', 'journeys/swap.test.json')
  expect(journey).toMatchObject({ status: 0, stdout: expect.stringContaining('1 passed') })

  const edited = join(cwd, 'journeys/swap.test.json')
  fs.writeFileSync(edited, 'edited')
  expect(run('examples').stderr).toContain('swap.test.json exists')
  expect(fs.readFileSync(edited, 'utf8')).toBe('edited')

  const { url } = await start()
  await page.goto(url)
  await expect(page.getByRole('link', { name: /^swap/ })).toBeVisible()
  await page.goto(`${url}/?recording=swap`)
  await saveAndSkipToEnd(page)
  await expectState(cards(page), 'Confirmed')
  await page.close()
  expect(changeTimes(home)).toEqual(before)
})

test('the package builds and runs the example plugin that it ships', ({ install }) => {
  test.skip(!needsCargo())
  // A first build compiles Aomi's SDK.
  test.setTimeout(300_000)
  const { home, run } = install('dependencies', 'optionalDependencies')
  const example = join(home, 'examples/tip-jar')
  expect(fs.readdirSync(example)).not.toContain('target')
  const before = changeTimes(home)

  const args = '{"total_eth":"0.3","people":3}'
  const call = run('call', 'split_bill', '--plugin', example, '--args', args)
  expect(call.status, call.stderr).toBe(0)
  expect(JSON.parse(call.stdout)).toEqual({ total_eth: '0.3', share_eth: '0.1' })
  expect(changeTimes(home)).toEqual(before)
})

test('the package holds the licences of what it bundles, and no GPL contract', ({ install }) => {
  const { home } = install()
  const read = (path) => fs.readFileSync(resolve(home, path), 'utf8')
  expect(read('dist/cli/licenses/bundled.md')).toMatch(/## commander.*## viem/s)
  expect(read('dist/page/licenses/bundled.md')).toMatch(/## monaco-editor.*## react /s)
  expect(read('dist/page/licenses/inter.txt')).toContain('Open Font License')

  const texts = filesIn(home)
    .filter((file) => fs.statSync(file).isFile())
    .map(read)
  for (const path of [
    'v2-core/build/UniswapV2Factory',
    'v2-core/build/UniswapV2Pair',
    'v2-periphery/build/UniswapV2Router02',
    'v2-periphery/build/WETH9',
  ]) {
    const code = readJson(`node_modules/@uniswap/${path}.json`).bytecode.slice(1000, 1400)
    expect(
      texts.some((text) => text.includes(code)),
      path,
    ).toBe(false)
  }
})

test('without anvil, the page and the proxy work', async ({ install, page, playground }) => {
  const { start } = install('dependencies')
  const { lines, url, stderr } = await start('--proxy', playground.info.backendUrl)
  expect(lines).toMatch(/^Playground: \S+\nSandbox: off\nProxy: \S+\n$/)
  expect(`${(await once(stderr, 'data'))[0]}`).toMatch(/need anvil.* reinstall/)

  await page.goto(`${url}/?app=default`)
  await say(page, 'What are my balances?')
  await expect(transcript(page)).toContainText(/connect a wallet/i)
  // The proxy stops first, which an open page would log as an error.
  await page.close()
})

test('an anvil that does not run gets advice and status 2', ({ install }) => {
  const { root, home, run } = install('dependencies')
  for (const name of Object.keys(readJson('package.json').optionalDependencies)) {
    fs.mkdirSync(join(root, 'node_modules', name, 'bin'), { recursive: true })
    fs.writeFileSync(join(root, 'node_modules', name, 'bin/anvil'), '#!/bin/sh\nexit 1', {
      mode: 0o755,
    })
  }
  const journey = join(home, 'dist/page/journeys/swap.test.json')
  const chat = run('chat', '--prompt', 'Hello')
  expect(chat).toMatchObject({ status: 2, stderr: expect.stringMatching(/need anvil.* reinstall/) })
  expect(run('test', journey)).toMatchObject({ status: 2, stderr: expect.stringMatching(/anvil/) })
})
