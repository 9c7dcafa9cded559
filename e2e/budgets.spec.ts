import { expect } from '@playwright/test'
import { button, transcript } from './support/drive.ts'
import { openFeed, turnEvents } from './support/feed.ts'
import { watchFirstLoad } from './support/first-load.ts'
import { test } from './support/fixtures.ts'

const countNodes = (page) => page.locator('body *').count()

test('a first load fetches at most 300 kB of gzipped JavaScript', async ({ page }) => {
  const weigh = await watchFirstLoad(page)
  expect(await weigh()).toBeGreaterThan(100)
  expect(await weigh()).toBeLessThanOrEqual(300)
})

test('4,000 messages and an open 5 MB result take under 1,500 elements', async ({
  page,
  startProxy,
}) => {
  const feed = await openFeed(page, await startProxy())
  await feed.fill(4000)
  await expect.poll(() => countNodes(page)).toBeLessThan(1000)

  const result = JSON.stringify([...Array(50_000).fill('f'.repeat(100)), 'the last row'])
  feed.store(turnEvents(2001, { result }))
  await transcript(page).getByText('get_quote_2001').click()
  await button(page, 'Open in trace').click()
  const viewer = page.getByRole('region', { name: 'Result' })
  await viewer.locator('[tabindex="0"]').press('End')
  await expect(viewer.getByText('the last row')).toBeInViewport()
  expect(await countNodes(page)).toBeLessThan(1500)
})
