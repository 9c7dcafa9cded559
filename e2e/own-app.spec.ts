import { randomInt } from 'node:crypto'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { createPublicClient, http, parseEther } from 'viem'
import { followRoutes, startModelServer } from '#sandbox/model/testing/model-server.ts'
import { faultsCrate, needsCargo, tipJarCrate } from '#sandbox/plugins/testing/crates.ts'
import { ask } from './support/chat.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  goTo,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { expectSound } from './support/expect-sound.ts'
import { test } from './support/fixtures.ts'
import { startCommand } from './support/start-command.ts'

test.skip(!needsCargo(), 'There is no cargo.')
// The first build compiles Aomi's SDK.
test.setTimeout(240_000)

const payee = '0x5555555555555555555555555555555555555555'
const openTab = (page, name) => page.getByRole('tab', { name }).click()
const region = (page, name) => page.getByRole('region', { name, exact: true })
const buildState = (page) => page.getByRole('status', { name: 'Build' })

async function modelFlags(servers, decide) {
  const model = await startModelServer(decide, ['small', 'large'])
  servers.push(model)
  return { model, flags: ['--provider-url', model.url] }
}

async function replaceArguments(page, text) {
  await page.locator('.monaco-editor').first().click()
  await page.keyboard.press('Control+a')
  await page.keyboard.press('Delete')
  await page.keyboard.insertText(text)
}

test('the example App tips from the page, and its tools run alone', async ({ page, servers }) => {
  const { model, flags } = await modelFlags(servers, (request) =>
    request.last.includes('Tip them')
      ? { calls: [{ name: 'send_tip', args: { to: payee, amount_eth: '0.01' } }] }
      : (followRoutes(request) ?? { text: 'That is done.' }),
  )
  const { url, urlOf } = await startCommand(servers, [
    '--port=0',
    '--plugin',
    tipJarCrate,
    ...flags,
  ])
  const picker = page.getByRole('combobox', { name: 'Model' })
  await page.goto(`${url}/?app=swap`)
  await expect(page.getByRole('link', { name: /^tip-jar/ })).toContainText('Splits a bill')
  await picker.selectOption('scripted-instant')

  await page.goto(url)
  await expect(page.getByRole('heading', { level: 2, name: 'tip-jar' })).toBeVisible()
  await expect(buildState(page)).toHaveText('Loaded')
  await expect(picker.getByRole('option')).toHaveText(['Default model', 'small', 'large'])
  await expect(page.getByRole('main')).not.toContainText(/script/i)

  await connectWallet(page, 'Sandbox wallet')
  await say(page, 'Tip them')
  await simulateAndCommit(cards(page).first())
  await expectState(cards(page).first(), 'Confirmed')
  await expect(transcript(page)).toContainText('tip_receipt')
  const chain = createPublicClient({ transport: http(urlOf('Sandbox chain')) })
  expect((await chain.getBalance({ address: payee })) % parseEther('1')).toBe(parseEther('0.01'))
  expect(model.requests[0].body.model).toBe('small')

  await openTab(page, 'Model')
  await expect(region(page, 'Totals')).toContainText(/Tokens[\d,]+ in.*Costunknown/)
  await page.getByRole('button', { name: /Called tools send_tip/ }).click()
  await page.getByText('System prompt').click()
  await expect(page.getByRole('list', { name: 'Steps' })).toContainText('You help people split')

  await openTab(page, 'Trace')
  await page.getByRole('combobox', { name: 'Turn' }).selectOption({ index: 0 })
  await expect(page.getByRole('figure', { name: 'Where the time went' })).toContainText(/Tool \d/)
  await page
    .getByRole('list', { name: 'Trace' })
    .getByRole('button', { name: /send_tip/ })
    .click()
  await button(page, 'Run again').click()
  await button(page, 'Run').click()
  await expect(region(page, 'Run send_tip').getByRole('list', { name: 'Plan' })).toContainText(
    'tip_receipt',
  )

  await button(page, 'Back to the App').click()
  await expect(region(page, 'Preamble')).toContainText('You help people split a bill')
  await expect(region(page, 'About')).toContainText('0.1.0')
  await expectSound(page)
  await button(page, 'Run split_bill').click()
  const runner = region(page, 'Run split_bill')
  await expect(runner).toContainText(/"people":\s1/)
  await replaceArguments(page, '{"total_eth": 0.3, "people": 3}')
  await expect(runner.getByRole('list', { name: 'Findings' })).toContainText('Expected "string"')
  await replaceArguments(page, '{"total_eth": "0.3", "people": 3}')
  await expect(runner.getByRole('list', { name: 'Findings' })).toBeHidden()
  await button(page, 'Run').click()
  await expect(region(page, 'Result')).toContainText(/"share_eth":\s"0\.1"/)
  await expect(runner).toContainText(/Done\d+ ms/)
})

test('a comparison marks where a broken build of the example App parts from the good one', async ({
  page,
  servers,
}) => {
  const crate = mkdtempSync(join(tmpdir(), 'tip-jar-'))
  servers.push({ stop: async () => rmSync(crate, { recursive: true, maxRetries: 3 }) })
  cpSync(tipJarCrate, crate, { recursive: true })
  // A library of its own, since the build folder is shared with the real example.
  const edit = (file, from, to) =>
    writeFileSync(join(crate, file), readFileSync(join(crate, file), 'utf8').replace(from, to))
  edit('Cargo.toml', '[lib]', '[lib]\nname = "tip_jar_compared"')
  let replies = 0
  const { flags } = await modelFlags(servers, (request) => {
    if (request.last.startsWith('Split a bill'))
      return { calls: [{ name: 'split_bill', args: { total_eth: '0.3', people: 3 } }] }
    if (request.last.startsWith('Tip 0.01'))
      return { calls: [{ name: 'send_tip', args: { to: payee, amount_eth: '0.01' } }] }
    return followRoutes(request) ?? { text: `That is done${'!'.repeat(++replies)}` }
  })
  const { url } = await startCommand(servers, ['--port=0', '--plugin', crate, ...flags])
  const verdict = page.getByRole('status', { name: 'Verdict' })
  await page.goto(`${url}/?view=journeys`)
  await page.locator('input[accept]').setInputFiles(join(crate, 'test.json'))
  await expect(region(page, 'Results')).toContainText('Which App is this for?')
  await page.getByRole('combobox', { name: 'App' }).selectOption('tip-jar')
  await button(page, 'Run').click()
  await expect(verdict).toHaveText('Passed')

  edit('src/tool.rs', '"value": wei.to_string()', '"value": (wei * 10).to_string()')
  edit('src/lib.rs', '0.1.0', '0.2.0')
  await page.getByRole('link', { name: 'Chat' }).click()
  await openTab(page, 'App')
  await expect(region(page, 'About')).toContainText('0.2.0', { timeout: 60_000 })
  await goTo(page, 'Journeys')
  await button(page, 'Run').click()
  await expect(verdict).toHaveText('Failed')
  await openTab(page, 'History')
  await expect(page.getByRole('table', { name: 'Pass rates' })).toHaveText([/0% 0\/1/, /100% 1\/1/])
  await expect(region(page, 'Results')).toContainText(/Release 0\.2\.0.*Release 0\.1\.0/)

  await button(page, 'Compare').click()
  const comparison = region(page, 'Comparison')
  await expect(comparison).toContainText(/Release 0\.1\.0.*Release 0\.2\.0/)
  await expect(comparison.getByRole('status')).toHaveText('They part at: Turn 2, tool call')
  await expect(comparison.locator('li[aria-current]')).toContainText(
    /First difference.*value: 10{16}\D.*value: 10{17}(\D|$)/,
  )
  await expectSound(page)
})

test('the page follows edits, a broken build, a crash and a hang', async ({ page, servers }) => {
  const crate = mkdtempSync(join(tmpdir(), 'faults-'))
  servers.push({ stop: async () => rmSync(crate, { recursive: true, maxRetries: 3 }) })
  cpSync(faultsCrate, crate, { recursive: true })
  const { flags } = await modelFlags(servers, ({ system, last }) => {
    const [, name] = /Call (\w+)/.exec(last) ?? []
    return name
      ? { calls: [{ name }] }
      : { text: `${/You (misbehave|rhyme)/.exec(system)[0]}: ${last.slice(0, 30)}` }
  })
  const target = { CARGO_TARGET_DIR: join(crate, 'target') }
  await page.goto(
    (await startCommand(servers, ['--port=0', '--plugin', crate, ...flags], target)).url,
  )
  await ask(page, 'One', 'You misbehave: One')

  await openTab(page, 'App')
  writeFileSync(join(crate, 'src/preamble.md'), 'You rhyme.')
  await expect(region(page, 'Preamble')).toContainText('You rhyme.', { timeout: 30_000 })
  await ask(page, 'Two', 'You rhyme: Two')

  writeFileSync(join(crate, 'src/lib.rs'), 'fn broken() { no_such_name }')
  await expect(buildState(page)).toHaveText('Build failed', { timeout: 30_000 })
  await expect(page.getByRole('alert')).toContainText(/last good build still serves.*no_such_name/s)
  await expectSound(page)

  await say(page, 'Call crash')
  await expect(transcript(page)).toContainText('crashed')
  await expect(button(page, 'Stop')).toBeHidden()
  await say(page, 'Call hang')
  await expect(transcript(page).getByText('hang', { exact: true })).toBeVisible()
  await button(page, 'Stop').click()
  await expect(transcript(page)).toContainText(/stopped/i)
  await expect(transcript(page).getByRole('img', { name: 'unfinished' })).toBeVisible()

  await button(page, 'Run hang').click()
  await button(page, 'Run').click()
  await button(region(page, 'Run hang'), 'Stop').click()
  await expect(region(page, 'Run hang')).toContainText('Stopped')
  await button(page, 'Back to the App').click()
  await button(page, 'Run count').click()
  await button(page, 'Run').click()
  await expect(region(page, 'Run count')).toContainText('Done')

  cpSync(join(faultsCrate, 'src/lib.rs'), join(crate, 'src/lib.rs'))
  await expect(buildState(page)).toHaveText('Loaded', { timeout: 30_000 })
  await expect(page.getByText('no_such_name')).toBeHidden()
})

test('with no key it still takes secrets and runs tools, through a restart', async ({
  page,
  servers,
  guards,
}) => {
  guards.allowErrors(/ERR_CONNECTION|ERR_EMPTY_RESPONSE|status of 40[13]/)
  const flags = [`--port=${randomInt(20_000, 30_000)}`, '--plugin', faultsCrate]
  const first = await startCommand(servers, flags)
  await page.goto(first.url)
  await expect(page.getByText(/Set ANTHROPIC_API_KEY/)).toBeVisible()
  const { launchToken } = (await (await fetch(`${first.url}/playground.json`)).json()).sandbox

  await openTab(page, 'App')
  await page.getByLabel('FAULTS_KEY', { exact: true }).fill('a-vendor-secret')
  await button(page.getByRole('form', { name: 'Secret FAULTS_KEY' }), 'Save').click()
  await expect(region(page, 'Secrets')).toContainText('Filled')
  await button(page, 'Run echo').click()
  await button(page, 'Run').click()
  await expect(region(page, 'Run echo')).toContainText('Done')

  await openTab(page, 'Wire')
  await page.getByRole('button', { name: /POST.*operations\/echo/ }).click()
  await page.getByText('Request headers').click()
  await page.getByText('As curl').click()
  await expect(page.getByRole('tabpanel')).toContainText(/idempotency-key/i)
  await expect(page.getByRole('tabpanel')).not.toContainText(
    /playground-token|\/sandbox\/|vendor-secret/i,
  )
  expect(await page.content()).not.toContain(launchToken)

  await first.stop()
  await startCommand(servers, flags)
  await openTab(page, 'App')
  await button(page, 'Run').click()
  await expect(region(page, 'Run echo')).toContainText('Done')
  await button(page, 'Back to the App').click()
  await expect(region(page, 'Secrets')).toContainText(/FAULTS_KEY.*Empty.*FAULTS_TOKEN/)
})

test("with no key, Run replays the crate's journey, and a changed preamble is named", async ({
  page,
  servers,
}) => {
  const crate = mkdtempSync(join(tmpdir(), 'aomi-playground-'))
  servers.push({ stop: async () => rmSync(crate, { recursive: true, force: true }) })
  cpSync(tipJarCrate, crate, { recursive: true, filter: (path) => !path.endsWith('target') })
  const edit = (file, from, to) =>
    writeFileSync(join(crate, file), readFileSync(join(crate, file), 'utf8').replace(from, to))
  // Under its own name, it would overwrite the library that other tests load.
  for (const file of ['Cargo.toml', 'Cargo.lock']) edit(file, 'name = "tip-jar"', 'name = "shown"')
  // A model that is named is still no use without its key.
  const flags = ['--port=0', '--plugin', crate, '--model', 'large']
  const { url, output } = await startCommand(servers, flags)
  await expect.poll(output).toContain(`open ${url}/?view=journeys and press Run`)
  await page.goto(url)
  const apps = page.getByRole('navigation', { name: 'Apps' })
  await expect(apps.getByRole('link')).toHaveText([/^tip-jar/])
  await button(page, 'Smoke test').click()
  await expect(page.getByRole('dialog')).toContainText('This spends 1 turn on')
  await expect(page.getByRole('dialog')).not.toContainText('swap')
  await page.keyboard.press('Escape')
  await apps.getByText(/^Sandbox examples/).click()
  await apps.getByRole('link', { name: /^swap/ }).click()
  await say(page, 'Quote 100 USDC for WETH')
  await expect(transcript(page)).toContainText('get_quote')
  await expect(page.getByRole('main')).not.toContainText('min left')

  await apps.getByRole('link', { name: /^tip-jar/ }).click()
  await button(page, 'Open the replay').click()
  await expect(page.getByRole('checkbox', { name: /Replay the tape/ })).toBeChecked()
  const verdict = page.getByRole('status', { name: 'Verdict' })
  const list = page.getByRole('navigation', { name: 'Journeys' })
  await expect(list.getByRole('listitem')).toHaveCount(1)
  await button(page, 'Run all').click()
  await expect(verdict).toHaveText('Passed')
  // Only a round of several runs shows its progress.
  await expect(list.getByRole('status', { name: 'Progress' })).toBeHidden()
  await expect(region(page, 'Results')).toContainText('those of granite-3.3-2b-instruct')

  edit('test.tape.json', 'You help people', 'You once helped people')
  await button(page, 'Run').click()
  await expect(verdict).toHaveText('Not judged')
  await expect(region(page, 'Results')).toContainText('The preamble has changed.')
  await expect(region(page, 'Results')).toContainText('--record')
})
