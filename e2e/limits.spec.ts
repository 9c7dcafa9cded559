import { expect } from '@playwright/test'
import { ask, openApp } from './support/chat.ts'
import { transcript } from './support/drive.ts'
import { openFeed, turnEvents } from './support/feed.ts'
import { test } from './support/fixtures.ts'

test('a huge result, markdown made to be slow and remote images leave the thread working', async ({
  page,
  startProxy,
}) => {
  const feed = await openFeed(page, await startProxy())
  await expect(transcript(page).locator('.markdown code')).toHaveText(`${2n ** 256n - 1n}`)
  feed.store(turnEvents(1, { result: 'x'.repeat(17_000_000) }))
  await expect(transcript(page)).toContainText('over the limit of 16 million characters')
  await expect(transcript(page)).toContainText('End of answer 1.')

  const answer = `${'> '.repeat(20_000)}deep\n\n${'*a _b '.repeat(8000)}\n\n**Still bold**`
  feed.store(turnEvents(2, { answer }))
  await expect(transcript(page).locator('strong', { hasText: 'Still bold' })).toBeVisible()
  // The guards fail this test if either address is requested.
  await ask(page, 'Reply with remote images', 'https://tracker.invalid/html.png')
  await expect(transcript(page)).toContainText('https://tracker.invalid/markdown.png')
  await expect(transcript(page).locator('img')).toHaveCount(0)
})

test('a reply shows as plain text if the markdown parser cannot load', async ({ page, guards }) => {
  guards.allowErrors(/formatted/)
  await page.route('**/formatted*.js', (route) => route.abort())
  await openApp(page, 'faults')
  await ask(page, 'Return a huge integer', 'Every digit should survive')
  await expect(transcript(page)).toContainText(`\`${2n ** 256n - 1n}\``)
})
