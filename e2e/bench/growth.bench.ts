import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { startModelServer } from '#sandbox/model/testing/model-server.ts'
import { needsCargo, tipJarCrate } from '#sandbox/plugins/testing/crates.ts'
import { button, goTo, say } from '../support/drive.ts'
import { test } from '../support/fixtures.ts'
import { startCommand } from '../support/start-command.ts'
import { startPacedModel } from './paced-model.ts'
import { traceTasks } from './probes.ts'
import { printTable, reportGrowth } from './table.ts'

test.afterAll(({ browser }) => printTable(browser.version()))

/** Playwright's own search for an element would be counted as the page's work. */
const untilShown = (page, selector: string, text: string) =>
  page.waitForFunction(
    ([selector, text]) =>
      [...document.querySelectorAll(selector)].at(-1)?.textContent.includes(text),
    [selector, text],
    { polling: 250, timeout: 200_000 },
  )

/** Counts the bytes that the page receives from `origin`. */
async function watchBytes(page, origin: string) {
  const devtools = await page.context().newCDPSession(page)
  const requests = new Set()
  let bytes = 0
  devtools.on('Network.requestWillBeSent', ({ requestId, request }) => {
    if (request.url.startsWith(origin)) requests.add(requestId)
  })
  devtools.on('Network.dataReceived', ({ requestId, dataLength }) => {
    if (requests.has(requestId)) bytes += dataLength
  })
  await devtools.send('Network.enable')
  return () => bytes
}

function replyOf(length: number) {
  const sentence = 'The pool holds enough for this trade, and its **fee** is low. '
  const paragraph = `${sentence.repeat(6)}\n\n`
  return `${paragraph.repeat(Math.round(length / paragraph.length))}That was ${length}.`
}

for (const [protocol, family] of [
  ['g2', 'Agent API'],
  ['thread', 'session API'],
]) {
  test(`a streamed reply on the ${family}`, async ({ page, servers, guards }) => {
    // Detection first asks for what only the Agent API has.
    guards.allowErrors(/\/api\/public\/catalog|\/v1\/agent\/sessions/)
    test.skip(!needsCargo(), 'It needs cargo.')
    const model = await startPacedModel((prompt) => replyOf(Number(prompt)))
    servers.push(model)
    const { url, urlOf } = await startCommand(servers, [
      ...['--port=0', '--protocol', protocol, '--plugin', tipJarCrate],
      ...['--provider-url', model.url, '--model', 'paced'],
    ])
    const received = await watchBytes(page, urlOf('Sandbox backend'))
    await page.goto(url)

    async function measure(length: number) {
      const before = received()
      const { busyMs } = await traceTasks(page, async () => {
        await say(page, `${length}`)
        await untilShown(page, '.markdown > :last-child', `That was ${length}.`)
        await expect(button(page, 'Stop')).toBeHidden({ timeout: 20_000 })
      })
      const kilobytes = (received() - before) / 1000
      await button(page, 'New thread').click()
      return { busyMs, kilobytes }
    }
    await measure(2000)
    const [short, long] = [await measure(10_000), await measure(100_000)]
    const title = `A streamed reply on the ${family}, 100 kB against 10`
    reportGrowth(`${title}: bytes`, [short.kilobytes, long.kilobytes], 'kB')
    reportGrowth(`${title}: the page's work`, [short.busyMs, long.busyMs], 'ms')
  })
}

test('Run all', async ({ context, startPlayground }) => {
  const progress = '[aria-label=Progress]'

  async function measure(count: number) {
    // Another port is another origin, with nothing stored.
    const { url } = await startPlayground({ paceMs: 0 })
    const page = await context.newPage()
    // The sandbox's own examples would add the same time to both sizes.
    await page.route('**/journeys/*.test.json', (route) =>
      route.fulfill({ json: { user_story: 'A draft', turns: [] } }),
    )
    await page.goto(`${url}/?app=default`)
    await goTo(page, 'Journeys')
    const files = Array.from({ length: count }, (_, index) => {
      const journey = {
        ...{ user_story: `Case ${index}`, x_app: 'default', final_assertion: { no_errors: true } },
        turns: [{ prompt: 'What are my balances?' }],
      }
      const buffer = Buffer.from(JSON.stringify(journey))
      return { name: `${index}.test.json`, mimeType: 'application/json', buffer }
    })
    await page.locator('input[type=file][accept]').setInputFiles(files)
    await expect(page.locator('[title^=Case]')).toHaveCount(count, { timeout: 100_000 })
    await page.locator('.monaco-editor').waitFor()
    await page.unrouteAll()
    // The first run loads the runner and starts a chain.
    await button(page, 'Run').click()
    await expect(page.getByRole('status', { name: 'Verdict' })).toHaveText('Passed')
    await sleep(1000)
    let seconds = 0
    const { busyMs } = await traceTasks(page, async () => {
      const startedAt = performance.now()
      await button(page, 'Run all').click()
      await untilShown(page, progress, ' runs')
      seconds = (performance.now() - startedAt) / 1000
    })
    await expect(page.locator(progress)).toContainText(`of ${count} runs${count} passed`)
    await page.close()
    return { busyMs, seconds }
  }
  const [few, many] = [await measure(20), await measure(200)]
  const title = 'Run all, 200 journeys against 20'
  reportGrowth(`${title}: time`, [few.seconds, many.seconds], 's')
  reportGrowth(`${title}: the page's work`, [few.busyMs, many.busyMs], 'ms')
})

test('the Model tab', async ({ page, servers }) => {
  test.skip(!needsCargo(), 'It needs cargo.')
  let left = 0
  const call = { name: 'split_bill', args: { total_eth: '0.3', people: 3 } }
  const model = await startModelServer(async () => {
    await sleep(50)
    return --left > 0 ? { calls: [call] } : { text: 'That was all.' }
  })
  servers.push(model)
  const flags = ['--plugin', tipJarCrate, '--provider-url', model.url, '--max-steps', '200']
  await page.goto((await startCommand(servers, ['--port=0', ...flags])).url)

  async function measure(steps: number) {
    left = steps
    await page.getByRole('tab', { name: 'Model' }).click()
    const { busyMs } = await traceTasks(page, async () => {
      await say(page, 'Split it')
      await untilShown(page, '[aria-label=Totals]', `in ${steps} steps`)
    })
    await button(page, 'New thread').click()
    return busyMs
  }
  await measure(5)
  const times = [await measure(20), await measure(200)]
  reportGrowth("A turn with the Model tab open, 200 steps against 20: the page's work", times, 'ms')
})
