import { expect } from '@playwright/test'
import { ask, composer, expectAnswered, openApp, threadLinks } from './support/chat.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

test('threads are made, switched, renamed and deleted, across reloads', async ({
  page,
  startProxy,
}) => {
  const proxy = await startProxy()
  await openApp(page, 'faults', proxy.url)
  await ask(page, 'Fail a tool call', 'no price to give')
  await composer(page).fill('first draft')
  await button(page, 'New thread').click()
  await expect(composer(page)).toHaveValue('')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
  await composer(page).fill('second draft')

  await button(page, 'Thread options').last().click()
  await page.getByRole('textbox', { name: 'Title' }).fill('<b>Prices</b>')
  await button(page, 'Rename').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.reload()
  await expect(threadLinks(page)).toHaveText([/huge integer/, /<b>Prices<\/b>/])
  await expect(composer(page)).toHaveValue('second draft')
  await threadLinks(page).last().click()
  await expectAnswered(page, 'no price to give')
  await expect(transcript(page)).not.toContainText('Every digit')
  await expect(composer(page)).toHaveValue('first draft')

  await button(page, 'Thread options').last().click()
  await button(page, 'Delete').click()
  await button(page, 'Delete for good').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.reload()
  await expect(threadLinks(page)).toHaveText([/huge integer/])
  expect(proxy.requests.filter(({ method }) => method === 'DELETE')).toHaveLength(1)
})

// A browser gives a host six connections.
test('seven tabs all send and commit', async ({ context }) => {
  test.slow()
  const tabs = []
  for (let count = 0; count < 7; count++) {
    const tab = await context.newPage()
    await openApp(tab, 'default')
    if (count === 0) await connectWallet(tab, 'Sandbox wallet')
    await expect(tab.getByRole('button', { name: /^Account/ })).toBeVisible()
    await say(tab, 'Transfer 0.01 ETH to 0x3333333333333333333333333333333333333333')
    tabs.push(tab)
  }
  for (const tab of tabs) {
    // A tab behind others draws once a second, and a click waits for two frames.
    await tab.bringToFront()
    await simulateAndCommit(cards(tab))
    await expectState(cards(tab), /Pending|Confirmed/)
  }
  for (const tab of tabs) await expect(cards(tab)).toContainText('App notified')
})

test('a second tab shares the thread, and neither doubles its messages', async ({
  page,
  context,
}) => {
  await openApp(page, 'faults')
  await ask(page, 'Fail a tool call', 'no price to give')
  const other = await context.newPage()
  await other.goto(page.url())
  await ask(other, 'Return a huge integer', 'Every digit should survive')
  await page.bringToFront()
  await expectAnswered(page, 'Return a huge integer', 'Every digit should survive')
  await page.reload()
  await expectAnswered(page, 'no price to give', 'Every digit should survive')
})

test('a thread whose first answer was lost is deleted on the backend too', async ({
  page,
  guards,
  startProxy,
}) => {
  guards.allowErrors(/Failed to load resource/)
  const proxy = await startProxy()
  proxy.dropAnswer(/^POST \/v1\/agent\/chat$/)
  await openApp(page, 'faults', proxy.url)
  await say(page, 'Fail a tool call')
  await expect(page.getByRole('alert')).toContainText('did not answer')
  await button(page, 'Thread options').click()
  await button(page, 'Delete').click()
  await button(page, 'Delete for good').click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(proxy.requests.filter(({ method }) => method === 'DELETE')).toHaveLength(1)
})
