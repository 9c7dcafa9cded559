import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { createAgentApi } from '#core/backend/agent-api/agent-api.ts'
import { withLaunchToken } from '#core/base/launch-token.ts'
import { cargoEnv, faultsCrate, needsCargo } from '#sandbox/plugins/testing/crates.ts'
import { composer, threadLinks } from '../support/chat.ts'
import { button, transcript } from '../support/drive.ts'
import { answerText, openFeed, turnEvents } from '../support/feed.ts'
import { watchFirstLoad } from '../support/first-load.ts'
import { test } from '../support/fixtures.ts'
import { heapMegabytes, installProbes, timeClick, traceTasks, watchPaint } from './probes.ts'
import { figure, median, printTable, quantile, report } from './table.ts'

const runs = 5
const frameMs = 1000 / 60
const liveUpdates = 60
const paragraphs = '[role=log] .markdown p'

async function repeat(times: number, measure) {
  const results = []
  for (let run = 0; run < times; run++) results.push(await measure(run))
  return results
}

/** Plays the updates at an even pace, and gives the main thread's time for each. */
async function play(page, updates, gapMs: number, lastIndex: number) {
  const { busyMs, longestMs } = await traceTasks(page, async () => {
    for (const update of updates) {
      update()
      await sleep(gapMs)
    }
    await (await watchPaint(page, paragraphs, `End of answer ${lastIndex}.`))()
  })
  return { eachMs: busyMs / updates.length, longestMs }
}

function storedUpdates(feed, index: number) {
  return turnEvents(index).map((event) => () => feed.store([event]))
}

/** A whole turn: its prompt and tool call, live text, and the stored events that end it. */
function streamedUpdates(feed, index: number) {
  const text = answerText(index)
  const live = Array.from({ length: liveUpdates }, (_, step) => {
    return () => feed.write(index, text.slice(0, (text.length * (step + 1)) / (liveUpdates + 1)))
  })
  return storedUpdates(feed, index).toSpliced(3, 0, ...live)
}

test.beforeEach(({ context }) => context.addInitScript(installProbes))
test.afterAll(({ browser }) => printTable(browser.version()))

const streamed = {}
for (const messages of [200, 2000, 20_000]) {
  const size = messages.toLocaleString('en')
  test(`streaming at ${size} messages`, async ({ page, startProxy }) => {
    const feed = await openFeed(page, await startProxy())
    await feed.fill(messages)
    let index = messages / 2
    const wholeTurn = () => play(page, streamedUpdates(feed, ++index), frameMs, index)
    await repeat(2, wholeTurn)
    const turns = await repeat(runs, wholeTurn)
    const stored = await repeat(runs, () => {
      const updates = [++index, ++index].flatMap((turn) => storedUpdates(feed, turn))
      return play(page, updates, 3 * frameMs, index)
    })
    const [turnMs, storedMs] = [turns, stored].map((all) => median(all.map((run) => run.eachMs)))
    streamed[messages] = { turnMs, storedMs }
    if (messages === 200) return

    const against = (ms, baseMs) => ({
      value: ms / baseMs,
      unit: 'times',
      detail: `${figure(ms)} against ${figure(baseMs)} ms`,
    })
    report(`Main thread per streamed update, ${size} messages against 200`, {
      ...against(turnMs, streamed[200].turnMs),
      atMost: messages === 2000 ? 1.3 : 2,
    })
    report(`Stored events alone, ${size} against 200`, against(storedMs, streamed[200].storedMs))
    report(`Longest task at ${size}`, {
      value: Math.max(...[...turns, ...stored].map((run) => run.longestMs)),
      atMost: 50,
      unit: 'ms',
    })
  })
}

const opened = {}
for (const messages of [200, 2000]) {
  test(`opening ${messages} saved messages`, async ({ page, startProxy }) => {
    const feed = await openFeed(page, await startProxy())
    await feed.fill(messages, { eventsPerPage: 2 })
    await expect.poll(() => page.evaluate(saveEachPageApart)).toBeGreaterThan((messages * 5) / 4)
    const home = page.url().replace(/&thread=\w+/, '')
    const times = await repeat(runs, async () => {
      await page.goto(home, { waitUntil: 'networkidle' })
      await threadLinks(page).hover()
      await sleep(300)
      return timeClick(page, threadLinks(page), paragraphs, `End of answer ${messages / 2}.`)
    })
    opened[messages] = median(times)
    if (messages === 200) return
    report('Opening a saved thread, 2,000 against 200', {
      value: opened[2000] / opened[200],
      atMost: 3,
      unit: 'times',
      detail: `${figure(opened[2000])} against ${figure(opened[200])} ms`,
    })
    report('JS heap at 2,000 messages', {
      value: await heapMegabytes(page),
      atMost: 25,
      unit: 'MB',
    })
  })
}

/** Pages that arrive in a rush share a row of the store. A thread that grew over hours has one each. */
function saveEachPageApart() {
  return new Promise((resolve) => {
    indexedDB.open('aomi-playground').onsuccess = ({ target: { result: database } }) => {
      const log = database.transaction('log', 'readwrite').objectStore('log')
      log.getAll().onsuccess = ({ target: { result: rows } }) => {
        const apart = rows.flatMap((row) =>
          row.chunks.map((chunk) => ({ ...row, chunks: [chunk] })),
        )
        log.clear()
        for (const row of apart) log.add(row)
        log.transaction.oncomplete = () => resolve(apart.length)
      }
      database.close()
    }
  })
}

test('opening a 5 MB tool result', async ({ page, startProxy }) => {
  const feed = await openFeed(page, await startProxy())
  const rows = Array.from({ length: 50_000 }, (_, row) => ({
    row,
    digest: `0x${row.toString(16).padStart(64, '0')}`,
    ok: true,
  }))
  feed.store(turnEvents(1, { result: JSON.stringify({ rows }) }))
  await expect(transcript(page)).toContainText('End of answer 1.')
  await sleep(500)
  const times = await repeat(runs, async () => {
    await page.reload()
    await page.getByRole('tab', { name: 'Trace' }).click()
    const call = page.getByRole('button', { name: /get_quote_1/ })
    await call.waitFor()
    await sleep(300)
    return timeClick(page, call, '[aria-label=Result]', '"digest"')
  })
  report('Opening a 5 MB tool result, Monaco not yet loaded', {
    value: median(times),
    atMost: 150,
    unit: 'ms',
  })
})

test('from a frame or a key to paint', async ({ page, startProxy }) => {
  const feed = await openFeed(page, await startProxy())
  await feed.fill(2000)
  feed.store(turnEvents(1001).slice(0, 3))
  let text = answerText(1001)
  feed.write(1001, text)
  await sleep(500)
  const frames = await repeat(100, async (run) => {
    text += ` word${run}`
    const paintedAt = await watchPaint(page, paragraphs, `word${run}`)
    // Spreads the arrivals over the length of a frame.
    await sleep(run % 17)
    const sentAt = performance.timeOrigin + performance.now()
    feed.write(1001, text)
    return (await paintedAt()) - sentAt
  })

  await composer(page).focus()
  const streaming = setInterval(() => {
    text += ' more'
    feed.write(1001, text)
  }, frameMs)
  await page.keyboard.type('Swap 100 USDC for WETH. '.repeat(4), { delay: 30 })
  clearInterval(streaming)
  const keys = await page.evaluate(() => window.probes.keyDelays)

  for (const [name, delays] of [
    ['Stream frame to paint at 2,000', frames],
    ['Key press to paint at 2,000, while a reply streams', keys],
  ]) {
    const detail = `median ${figure(median(delays))}`
    report(`${name}, 95th percentile`, {
      value: quantile(delays, 0.95),
      atMost: 33,
      unit: 'ms',
      detail,
    })
  }
})

test('JavaScript on first load', async ({ page }) => {
  const weigh = await watchFirstLoad(page)
  report('JavaScript on first load, gzipped', { value: await weigh(), atMost: 300, unit: 'kB' })
  await button(page, 'Show the payroll').click()
  await expect(transcript(page).getByRole('table')).toBeVisible()
  report('The same once a reply is on screen', { value: await weigh(), unit: 'kB' })
})

/** Runs `npm start` for as long as `work` lasts, and gives it the page's address. */
async function whileStarted(flags: string[], work) {
  const child = spawn('npm', ['start', '--silent', '--', '--no-open', '--port', '0', ...flags], {
    env: cargoEnv,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const closed = once(child, 'close')
  try {
    const [output] = await Promise.race([once(child.stdout, 'data'), closed])
    return await work(/Playground: (\S+)/.exec(String(output))[1])
  } finally {
    child.kill()
    await closed
  }
}

test('npm start', async () => {
  const times = await repeat(3, () => {
    const startedAt = performance.now()
    return whileStarted([], async (url) => {
      expect((await fetch(url)).status).toBe(200)
      return (performance.now() - startedAt) / 1000
    })
  })
  report('`npm start` to ready', { value: median(times), atMost: 2, unit: 's' })
})

test("a plugin's tools", async () => {
  test.skip(!needsCargo())
  await whileStarted(['--plugin', faultsCrate], async (url) => {
    const { sandbox } = await (await fetch(new URL('/playground.json', url))).json()
    const send = withLaunchToken(sandbox)
    const backend = createAgentApi({ url: sandbox.backendUrl, fetch: send }, 'g2')
    const { token } = await backend.signInAsGuest()
    const operations = `${sandbox.backendUrl}/v1/pipeline/apps/faults/operations`
    const time = (name: string, leastLength: number) => async () => {
      const headers = {
        Authorization: `Bearer ${token}`,
        'Content-Type': 'application/json',
        'Idempotency-Key': crypto.randomUUID(),
      }
      const startedAt = performance.now()
      const response = await send(`${operations}/${name}`, { method: 'POST', headers, body: '{}' })
      const text = await response.text()
      const ms = performance.now() - startedAt
      if (!response.ok || text.length < leastLength) throw new Error(text.slice(0, 500))
      return ms
    }
    await repeat(200, time('echo', 2))
    const calls = await repeat(500, time('echo', 2))
    report("The host's overhead on a plugin's tool call", {
      value: median(calls),
      atMost: 5,
      unit: 'ms',
      detail: `95th percentile ${figure(quantile(calls, 0.95))}`,
    })
    const large = await repeat(runs, time('big', 5_000_000))
    report("A plugin's 5 MB result, through the host", { value: median(large), unit: 'ms' })
  })
})
