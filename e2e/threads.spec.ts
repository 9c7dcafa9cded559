import { expect } from '@playwright/test'
import { ask, composer, expectAnswered, openApp, threadLinks } from './support/chat.ts'
import { button, expectState, say, simulateAndCommit, stage, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { storeThreads } from './support/many-threads.ts'

test('threads are made, shared with a second tab, switched, renamed and deleted, across reloads', async ({
  page,
  context,
  startProxy,
}) => {
  const proxy = await startProxy()
  await openApp(page, 'faults', proxy.url)
  await ask(page, 'Fail a tool call', 'no price to give')
  const other = await context.newPage()
  await other.goto(page.url())
  await ask(other, 'Hello', 'I follow a script')
  await page.bringToFront()
  await expectAnswered(page, 'Hello', 'I follow a script')
  await other.close()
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
  await expectAnswered(page, 'no price to give', 'I follow a script')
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
test('with six tabs following a thread, a seventh still sends and commits', async ({ context }) => {
  test.slow()
  for (let count = 0; count < 6; count++) {
    const tab = await context.newPage()
    await openApp(tab, 'faults')
    await say(tab, 'Hello')
    await expect(transcript(tab)).toContainText('I follow a script')
  }
  const card = await stage(await context.newPage(), {
    app: 'default',
    prompt: 'Transfer 0.01 ETH to 0x3333333333333333333333333333333333333333',
    wallet: 'Sandbox wallet',
  })
  await simulateAndCommit(card)
  await expectState(card, 'Confirmed')
  await expect(card).toContainText('App notified')
})

test('a long list renders few of its threads, and the keyboard reaches them all', async ({
  page,
  playground,
}) => {
  await storeThreads(page, playground.info.backendUrl, 200)
  const list = page.getByRole('navigation', { name: 'Threads' })
  const focused = list.getByRole('listitem').filter({ has: page.locator(':focus') })
  async function press(key, times, position) {
    for (let count = 0; count < times; count++) await page.keyboard.press(key)
    await expect(focused.getByText(`Thread ${position}`, { exact: true })).toBeInViewport()
    await expect(focused).toHaveAttribute('aria-posinset', `${position}`)
    await expect(focused).toHaveAttribute('aria-setsize', '200')
  }
  await button(list, 'New thread').focus()
  await press('Tab', 1, 1)
  await press('ArrowDown', 30, 31)
  await press('End', 1, 200)
  await press('Shift+Tab', 40, 180)
  expect(await threadLinks(page).count()).toBeLessThan(40)

  await list.getByRole('list').evaluate(({ parentElement }) => parentElement.scrollTo(0, 0))
  await expect(list.getByText('Thread 2', { exact: true })).toBeInViewport()
  await press('ArrowUp', 1, 179)
  await press('Home', 1, 1)
})
