import { expect } from '@playwright/test'
import { ask, openApp } from './support/chat.ts'
import { transcript } from './support/drive.ts'
import { openFeed, turnEvents } from './support/feed.ts'
import { test } from './support/fixtures.ts'

test('a huge result and markdown made to be slow leave the thread working', async ({
  page,
  startProxy,
}) => {
  const feed = await openFeed(page, await startProxy())
  feed.store(turnEvents(1, { result: 'x'.repeat(17_000_000) }))
  await expect(transcript(page)).toContainText('over the limit of 16 million characters')
  await expect(transcript(page)).toContainText('End of answer 1.')

  const answer = `${'> '.repeat(20_000)}deep\n\n${'*a _b '.repeat(8000)}\n\n**Still bold**`
  feed.store(turnEvents(2, { answer }))
  await expect(transcript(page).locator('strong', { hasText: 'Still bold' })).toBeVisible()
  await ask(page, 'Fail a tool call', 'no price to give')
})

test('a reply shows as plain text if the markdown parser cannot load', async ({ page, guards }) => {
  guards.allowErrors(/formatted/)
  await page.route('**/formatted*.js', (route) => route.abort())
  await openApp(page, 'faults')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
  await expect(transcript(page)).toContainText(`\`${2n ** 256n - 1n}\``)
})
