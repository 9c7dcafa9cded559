import { expect } from '@playwright/test'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  stage,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const transfer = {
  app: 'default',
  prompt: 'Transfer 0.25 ETH to 0x3333333333333333333333333333333333333333',
}

test.beforeEach(({ guards }) =>
  guards.allowErrors(/\/api\/(public\/catalog|thread\/apps|session\/apps)|\/v1\/agent\/sessions/),
)

test.describe('on the June dialect', () => {
  test.use({ sandboxOptions: { protocol: 'june' } })

  test('a role is a guess, and the fee and an unasked deposit each need a click of their own', async ({
    page,
    wallet,
  }) => {
    const card = await stage(page, transfer)
    await expect(transcript(page)).toContainText('guess: stage')
    await simulateAndCommit(card)
    await expectState(card, 'Confirmed')
    await expect(card).toContainText('App notified')
    expect(wallet.hashes).toHaveLength(1)

    const fee = card.getByRole('region', { name: 'Service fee' })
    await button(fee, 'Pay fee').click()
    await expect(fee).toContainText('Confirmed')
    expect(wallet.hashes).toHaveLength(2)
    await page.reload()
    await expect(fee).toContainText('Confirmed')
    await expect(button(fee, 'Pay fee')).toHaveCount(0)

    await page.getByRole('link', { name: /^vaults/ }).click()
    await say(page, 'Deposit 500 USDC into the best vault')
    await expectState(card, 'Staged')
    await expect(button(card, 'Commit')).toHaveCount(0)
    await card.getByRole('checkbox', { name: /has not asked/ }).check()
    await button(card, 'Simulate').click()
    await button(card, 'Commit').click()
    await expectState(card, 'Confirmed')
    await expect(card).toContainText('App notified')
    await expect(cards(page)).toHaveCount(1)
    expect(wallet.hashes).toHaveLength(4)
  })

  test('two tabs share one reader, and the second takes over', async ({
    page,
    context,
    wallet: _,
  }) => {
    await page.goto('/')
    await connectWallet(page)
    await say(page, 'What are my balances?')
    await expect(transcript(page).getByRole('table')).toBeVisible()

    const second = await context.newPage()
    const reads = []
    second.on('request', (request) => request.url().includes('/api/state') && reads.push(request))
    await second.goto(page.url())
    await say(page, transfer.prompt)
    await expectState(cards(second), 'Ready')
    await expectState(cards(page), 'Ready')
    expect(reads).toEqual([])

    await page.close()
    await button(cards(second), 'Reject').click()
    await expect(transcript(second)).toContainText('You rejected the request')
  })

  test('it can be chosen by hand, lists no tools, and takes a secret with no sign-in', async ({
    page,
    guards,
    startProxy,
  }) => {
    guards.allowErrors(/\/api\/control\/apps/)
    const proxy = await startProxy()
    proxy.answer(/apps/, { status: 404 })
    await page.goto(`/?backend=${proxy.url}`)
    await expect(page.getByRole('alert')).toBeVisible()
    await page.getByRole('button', { name: /^Connection/ }).click()
    await page.getByLabel('Protocol').selectOption('Session API, June')
    await button(page, 'Connect').click()
    await say(page, 'Hello')
    await expect(transcript(page).getByRole('list')).toBeVisible()

    await page.goto('/?app=treasury')
    await page.getByRole('tab', { name: 'App', exact: true }).click()
    const section = (name) => page.getByRole('tabpanel').getByRole('region', { name, exact: true })
    await expect(section('Tools')).toContainText('This protocol has no list of tools')
    await expect(section('Secrets')).toContainText('Empty')
    await section('Secrets').getByRole('textbox').fill('a-secret')
    await button(page, 'Save').click()
    await expect(section('Secrets')).toContainText('Filled')
  })
})

test.describe('on the late June dialect', () => {
  test.use({ sandboxOptions: { protocol: 'late-june' } })

  test('an outcome waits for an account token, which outlives the tab only if asked', async ({
    page,
    context,
    guards,
    playground,
    wallet,
  }) => {
    guards.allowErrors(/\/api\/system/)
    const card = await stage(page, transfer)
    await expect(card).toContainText('The App cannot be told the outcome')
    await simulateAndCommit(card)
    await expect(card).toContainText('The App can no longer be notified')

    const stored = async () => JSON.stringify(await context.storageState())
    await button(card, "Use the sandbox's token").click()
    await expect(transcript(page)).toContainText('It is confirmed on the chain.')
    expect(wallet.hashes).toHaveLength(1)
    expect(await stored()).not.toContain(playground.info.accountToken)

    await page.getByRole('button', { name: /^Connection/ }).click()
    await page.getByLabel('Keep the key').check()
    await button(page, 'Connect').click()
    await page.close()
    const later = await context.newPage()
    await later.goto('/')
    await later.getByRole('button', { name: /^Connection/ }).click()
    await expect(later.getByLabel('Account token')).toHaveAttribute('placeholder', /One is set/)
  })
})
