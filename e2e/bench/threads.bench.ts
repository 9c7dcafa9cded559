import { readFile } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'
import { composer, openApp, threadLinks } from '../support/chat.ts'
import { button, transcript } from '../support/drive.ts'
import { test } from '../support/fixtures.ts'
import { storeThreads } from '../support/many-threads.ts'
import { installProbes, traceTasks, watchPaint } from './probes.ts'
import { figure, median, printTable, report, reportGrowth } from './table.ts'

const [few, many] = [200, 2000]

/** How long `work` takes by the clock, and the page's longest task meanwhile. */
async function time(page, work: () => Promise<unknown>) {
  let ms = 0
  const { longestMs } = await traceTasks(page, async () => {
    const startedAt = performance.now()
    await work()
    ms = performance.now() - startedAt
  })
  return { ms, longestMs }
}

async function openData(page) {
  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Stored data' }).click()
  await button(page, 'Export').waitFor()
  await sleep(500)
}

async function timeExport(page, path: string) {
  const saving = page.waitForEvent('download', { timeout: 0 })
  const target = await button(page, 'Export').elementHandle()
  const times = await time(page, () => target.click().then(() => saving))
  await (await saving).saveAs(path)
  return times
}

/** Until the page asks to reload. That is held back, so that the trace is of the import alone. */
async function timeImport(page, path: string) {
  const home = page.url()
  const reloading = new Promise((resolve) => page.route(home, resolve, { times: 1 }))
  const times = await time(page, async () => {
    await page.locator('[role=dialog] input[type=file]').setInputFiles(path)
    await page.locator('[aria-label="What the file holds"] [type=submit]').click({
      noWaitAfter: true,
      timeout: 0,
    })
    await reloading
  })
  await (await reloading).continue()
  return times
}

async function clearEverything(page) {
  await button(page, 'Clear everything').click()
  await Promise.all([page.waitForEvent('load'), button(page, 'Clear for good').click()])
  await page.getByText('Your threads will be kept here.').waitFor()
}

test.beforeEach(({ context }) => context.addInitScript(installProbes))
test.afterAll(({ browser }) => printTable(browser.version()))

const [exportMs, importMs] = [{}, {}]
for (const count of [few, many]) {
  test(`an export and an import of ${count} threads`, async ({ page, playground }, testInfo) => {
    const path = testInfo.outputPath('export.json')
    await storeThreads(page, playground.info.backendUrl, count)
    await openData(page)
    const exports = []
    while (exports.length < 3) exports.push(await timeExport(page, path))
    const text = await readFile(path, 'utf8')
    expect(JSON.parse(text).threads).toHaveLength(count)

    const imports = []
    while (imports.length < 3) {
      await clearEverything(page)
      await openData(page)
      imports.push(await timeImport(page, path))
      await expect(threadLinks(page).first()).toHaveText(/^Thread 1\D/)
      await openData(page)
    }

    exportMs[count] = median(exports.map(({ ms }) => ms))
    importMs[count] = median(imports.map(({ ms }) => ms))
    if (count === few) return
    reportGrowth('Export, 2,000 threads against 200', [exportMs[few], exportMs[many]], 'ms')
    reportGrowth('Import, 2,000 threads against 200', [importMs[few], importMs[many]], 'ms')
    const limit = { atMost: 50, unit: 'ms', detail: `a file of ${figure(text.length / 1e6)} MB` }
    const longest = (runs) => Math.max(...runs.map((run) => run.longestMs))
    report('Longest task in that export', { ...limit, value: longest(exports) })
    report('Longest task in that import', { ...limit, value: longest(imports) })
  })
}

const [turnMs, elements] = [{}, {}]
for (const count of [few, many]) {
  test(`a turn beside ${count} threads`, async ({ page, playground }) => {
    await storeThreads(page, playground.info.backendUrl, count)
    await openApp(page, 'faults')
    const answer = 'Every digit should survive'
    const turns = []
    while (turns.length < 12) {
      await button(page, 'New thread').click()
      await expect(transcript(page)).not.toContainText(answer)
      await composer(page).fill('Return a huge integer')
      // Nothing is looked up by role meanwhile, since that search is itself work for the page.
      const painted = await watchPaint(page, '[role=log]', answer)
      const { busyMs } = await traceTasks(page, async () => {
        await page.keyboard.press('Enter')
        await painted()
        await sleep(300)
      })
      turns.push(busyMs)
    }
    turnMs[count] = median(turns.slice(3))
    elements[count] = await page.locator('nav[aria-label=Threads] *').count()
    if (count === few) return
    report('Main thread per turn, 2,000 threads against 200', {
      value: turnMs[many] / turnMs[few],
      atMost: 1.2,
      unit: 'times',
      detail: `${figure(turnMs[many])} against ${figure(turnMs[few])} ms`,
    })
    report('Elements in the list of 2,000 threads', {
      value: elements[many],
      atMost: 500,
      unit: 'elements',
      detail: `${elements[few]} with 200`,
    })
  })
}
