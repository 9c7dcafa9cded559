import { readFile } from 'node:fs/promises'
import { openDB } from 'idb'
import { expect, test } from 'vitest'
import { createBrowser } from '#state/testing/browser.ts'
import { dataJobs } from './data-jobs.ts'
import { exportData } from './export-data.ts'
import { importData } from './import-data.ts'

const exported = await readFile('e2e/fixtures/store-v1-export.json', 'utf8')
const recording = await readFile('e2e/fixtures/recording-v1.json', 'utf8')
const kept = (text) => ({ id: 'kept', name: 'For the partner', text, createdAt: 1 })

const exportOf = async (tab) => JSON.parse(await (await exportData(tab, dataJobs)).text())

function read(change) {
  const data = JSON.parse(exported)
  change(data)
  return dataJobs.read(new Blob([JSON.stringify(data)]))
}

/** Imports the fixture with a change, and returns all that the browser then holds. */
async function importInto(browser, change = (_data) => {}) {
  const tab = await browser.open()
  tab.page.location.reload = tab.close
  await importData(tab, await read(change), [], dataJobs)
  const reloaded = await browser.open()
  const held = await exportOf(reloaded)
  reloaded.close()
  return held
}

const fixture = (name, revive?) =>
  readFile(`e2e/fixtures/${name}.json`, 'utf8').then((text) => JSON.parse(text, revive))

test.each([1, 2])('a version %i store opens whole', async (released) => {
  const { version, stores, local } = await fixture(`store-v${released}-browser`, (_, value) =>
    value?.$bigint ? BigInt(value.$bigint) : value,
  )
  const browser = createBrowser({}, local)
  const laid = await openDB(browser.databaseName, version, {
    upgrade(db) {
      for (const [name, { indexes, rows, ...options }] of Object.entries(stores)) {
        const store = db.createObjectStore(name, options)
        for (const [index, path] of indexes) store.createIndex(index, path)
        for (const [key, value] of rows) store.add(value, options.keyPath ? undefined : key)
      }
    },
  })
  laid.close()
  expect(await exportOf(await browser.open())).toEqual({
    ...(await fixture(`store-v${released}-export`)),
    version: 3,
  })
})

test.each([1, 2])('a version %i export imports whole, and once', async (released) => {
  const data = await fixture(`store-v${released}-export`)
  const browser = createBrowser()
  for (const _ of ['first', 'again']) {
    const held = await importInto(browser, (file) => Object.assign(file, data))
    expect(held).toEqual({ ...data, version: 3 })
  }
})

test("an imported draft of version 1's new thread moves as a stored one does", async () => {
  const browser = createBrowser({ proxy: { url: 'http://127.0.0.1:4665' } })
  const { drafts } = await importInto(browser, (data) => {
    data.drafts = { new: 'Half a thought' }
  })
  expect(drafts).toEqual({ 'new http://127.0.0.1:4665 default': 'Half a thought' })
})

test('an import brings back recordings and ABIs', async () => {
  const claim = { type: 'function', name: 'claim', inputs: [{ name: 'id', type: 'uint256' }] }
  const abis = { 777: { [`0x${'22'.repeat(20)}`]: [claim] } }
  const { recordings, settings } = await importInto(createBrowser(), (data) => {
    data.recordings = [kept(recording)]
    data.settings.abis = abis
  })
  expect(recordings).toEqual([kept(recording)])
  expect(settings.abis).toMatchObject(abis)
})

test('an import keeps newer work and the journal, and trusts no backend', async () => {
  const browser = createBrowser()
  const before = await importInto(browser)
  const { journeys, ...after } = await importInto(browser, (data) => {
    data.threads[0].log.length = 1
    data.journal[0].steps[0].progress = { state: 'untouched' }
    data.drafts[data.threads[0].id] = 'Older'
    data.journeys[0].text = '{}'
    data.settings.connections = [{ url: 'https://hosted.localhost' }]
  })
  expect({ ...after, journeys: before.journeys }).toEqual(before)
  expect(journeys.map(({ text }) => text).sort()).toEqual([before.journeys[0].text, '{}'].sort())
})

test('a thread or a record that a file holds twice is imported once', async () => {
  const twice = await importInto(createBrowser(), ({ threads, journal }) => {
    threads.push(...threads)
    journal.push(...journal)
  })
  expect(twice).toEqual(await importInto(createBrowser()))
})

test('an import during a commit is refused, and leaves no thread or draft', async () => {
  const tab = await createBrowser().open()
  const [record] = JSON.parse(exported).journal
  await (await tab.storage.database()).put('journal', { ...record, key: 'a', running: true })
  const file = await read((data) => Object.assign(data.drafts, { new: 'From the file' }))
  await expect(importData(tab, file, [], dataJobs)).rejects.toThrow('A commit is under way')
  const { threads, drafts } = await exportOf(tab)
  expect([threads, drafts]).toEqual([[], {}])
})

test.each([
  ['runs[0].id', {}, (data) => data.runs.fill({})[0]],
  ['runs[0].backendUrl', { backendUrl: 'not a URL' }, (data) => data.runs[0]],
  ['runs[0].run.startedAt', { startedAt: 1e18 }, (data) => data.runs[0].run],
  ['threads[0].backendUrl', { backendUrl: 'javascript:void 0' }, (data) => data.threads[0]],
  ['threads[0].backendUrl', { backendUrl: 'http://a:b@localhost' }, (data) => data.threads[0]],
  ['journal[0].origin.backendUrl', { backendUrl: '' }, (data) => data.journal[0].origin],
  ['settings.connections[0].url', { connections: [{ url: 'x' }] }, (data) => data.settings],
])('a file is refused for its %s, given %o', async (place, change, partOf) => {
  await expect(read((data) => Object.assign(partOf(data), change))).rejects.toThrow(
    `This file is damaged at ${place}.`,
  )
})

test('a file is refused for a recording that is cut short', async () => {
  await expect(read((data) => data.recordings.push(kept(recording.slice(0, -40))))).rejects.toThrow(
    'The recording “For the partner” in this file cannot be played.',
  )
})

test.each([
  ['not JSON', new Blob([exported.slice(0, -20)])],
  ['not an export', new Blob(['[]'])],
  ['newer playground', new Blob(['{"format":"aomi-playground-data","version":4}'])],
  ['larger than 250 MB', { size: 250_000_001 }],
])('a file is refused as %s', async (message, file) => {
  await expect(dataJobs.read(file as Blob)).rejects.toThrow(message)
})
