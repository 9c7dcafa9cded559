import { expect } from '@playwright/test'
import { ask, composer, expectAnswered, openApp, threadLinks } from './support/chat.ts'
import { button, say, transcript } from './support/drive.ts'
import { test } from './support/fixtures.ts'

const startTurn = /^POST \/v1\/agent\/chat$/
const connection = (page) => page.getByRole('button', { name: /^Connection:/ })

/** Each distinct request to start a turn. The cursor is no part of what a key stands for. */
function distinctSends(proxy) {
  const sends = proxy.requests.filter(({ method, path }) => startTurn.test(`${method} ${path}`))
  const identify = ({ headers, body }) =>
    JSON.stringify([headers['idempotency-key'], { ...JSON.parse(body), cursor: undefined }])
  return { attempts: sends.length, distinct: new Set(sends.map(identify)).size }
}

test.beforeEach(({ guards }) => guards.allowErrors(/Failed to load resource/))

test('a reload in mid-turn keeps the turn and the draft, and an unreadable event raises no alarm', async ({
  page,
}) => {
  await openApp(page, 'faults')
  await say(page, 'Stream a long answer')
  await expect(transcript(page)).toContainText('Part 2 of 40')
  await composer(page).fill('my next thought')
  await page.reload()
  await expectAnswered(page, 'Part 1 of 40', 'Part 20 of 40', 'the end of the long answer')
  await expect(composer(page)).toHaveValue('my next thought')

  await ask(page, 'Emit a malformed event', 'an event that could not be read')
  await expect(page.getByRole('alert')).toBeHidden()
})

test('a send whose answer is lost goes again unchanged, across reloads, as one turn', async ({
  page,
  startProxy,
}) => {
  const proxy = await startProxy()
  const heal = proxy.dropAnswer(startTurn)
  await openApp(page, 'faults', proxy.url)
  await say(page, 'Fail a tool call')
  await expect.poll(() => distinctSends(proxy).attempts).toBeGreaterThan(0)
  await page.reload()
  await expect(page.getByRole('alert')).toContainText('did not answer')
  await expect(composer(page)).toHaveValue('Fail a tool call')

  await page.reload()
  await expect(page.getByRole('alert')).toContainText('may not have arrived')
  heal()
  await button(page, 'Send').click()
  await expectAnswered(page, 'Fail a tool call', 'no price to give')
  await expect(page.getByRole('alert')).toBeHidden()
  expect(distinctSends(proxy).attempts).toBeGreaterThan(2)
  expect(distinctSends(proxy).distinct).toBe(1)

  proxy.dropAnswer(startTurn)
  await say(page, 'Return a huge integer')
  await expectAnswered(page, 'Return a huge integer', 'Every digit should survive')
  await expect(composer(page)).toHaveValue('')
  expect(distinctSends(proxy).distinct).toBe(2)
})

test('a backend that goes down and restarts leaves the thread and the draft', async ({
  page,
  playground,
}) => {
  await openApp(page, 'faults')
  await ask(page, 'Fail a tool call', 'no price to give')
  await composer(page).fill('Return a huge integer')
  await playground.stopSandbox()
  await expect(page.getByRole('alert')).toContainText('did not answer')
  await expect(connection(page)).toContainText('Reconnecting')
  await page.reload()
  await expectAnswered(page, 'no price to give')
  await expect(page.getByRole('alert')).toContainText('did not answer')

  await playground.restartSandbox()
  await expect(page.getByRole('alert')).toContainText('the backend restarted')
  await expectAnswered(page, 'no price to give')
  await button(page, 'Start a new thread').click()
  await expect(composer(page)).toHaveValue('Return a huge integer')
  await button(page, 'Send').click()
  await expectAnswered(page, 'Every digit should survive')
  await expect(threadLinks(page)).toHaveCount(2)
})

test('a stream that a proxy holds back is noticed, and nothing doubles on release', async ({
  page,
  startProxy,
}) => {
  const proxy = await startProxy()
  const release = proxy.holdStreams()
  await page.clock.install()
  await openApp(page, 'faults', proxy.url)
  await say(page, 'Fail a tool call')
  await expect.poll(proxy.openStreams).toBe(1)
  await page.clock.fastForward(11_000)
  await expect(connection(page)).toContainText('Polling')
  release()
  await expectAnswered(page, 'Fail a tool call', 'no price to give')
})
