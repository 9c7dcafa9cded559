import { readFile } from 'node:fs/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mapText } from '#core/base/map-text.ts'
import { createBrowser } from '#state/testing/browser.ts'
import { readDataFile } from './data-file.ts'
import { dataJobs } from './data-jobs.ts'
import { exportData } from './export-data.ts'
import { importData } from './import-data.ts'
import { isExportOf } from './without-secrets.ts'

const sample = await readDataFile(new Blob([await readFile('e2e/fixtures/store-v2-export.json')]))
const recording = await readFile('e2e/fixtures/recording-v2.json', 'utf8')
const [{ log: _log, ...sampleThread }] = sample.threads
const { backendUrl } = sampleThread

const key = 'key-Zq7xK9pwMn4Rt8vYb2'
const dummy = `0x${'11'.repeat(32)}${'22'.repeat(32)}03`
const given = `0x${'ab'.repeat(96)}`
const awkward = ['"', '\\', '\r\n', '\ud800', '[redacted]', '0'.repeat(64), key, given]
const textOf = (...more) =>
  fc
    .array(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...awkward, ...more)))
    .map((parts) => `Text ${parts.join(' ')}`)
const some = (item) => fc.array(item, { maxLength: 3 })

const stored = fc.record({
  threads: some(fc.record({ title: textOf(), said: some(textOf()), draft: textOf() })),
  journeys: some(textOf(`{"signature": "${dummy}"}`)),
  runs: some(fc.record({ story: textOf(), problems: some(textOf()), durationMs: fc.nat() })),
  recordingName: textOf(),
  value: fc.bigInt(0n, 2n ** 256n - 1n),
})

async function store(tab, { threads, journeys, runs, recordingName, value }) {
  const db = await tab.storage.database()
  tab.connections.credentials.change(backendUrl, { appKey: key })
  for (const [index, { title, said, draft }] of threads.entries()) {
    const id = `t${index}`
    const info = { ...sampleThread, id, title, sessionId: `session-${index}`, ownerId: 'me' }
    await tab.storage.threads.put({ ...info, started: true })
    const events = said.map((text, n) => ({ type: 'message', key: `${n}`, sender: 'user', text }))
    await db.add('log', { threadId: id, chunks: [{ receivedAt: index, events }] })
    tab.threads.drafts.latest.setState({ [id]: draft })
  }
  for (const [index, text] of journeys.entries())
    await db.put('journeys', { id: `j${index}`, name: 'A journey', text, createdAt: index })
  const [saved] = sample.runs
  for (const [index, run] of runs.entries())
    await db.put('runs', { ...saved, id: `r${index}`, run: { ...saved.run, log: [], ...run } })
  await db.put('recordings', { id: 'a', name: recordingName, text: recording, createdAt: 1 })
  const record = structuredClone(sample.journal[0])
  record.steps[0].progress.signature = given
  record.steps[0].request.payload.value = value
  await db.put('journal', { ...record, key: 'a' })
}

/** What the browser holds, read without the export's help, and without what ties it to a backend. */
async function heldBy(tab) {
  const db = await tab.storage.database()
  const all = (name, shown = (row) => row) => db.getAll(name).then((rows) => rows.map(shown))
  return {
    threads: await all('threads', ({ sessionId: _session, ownerId: _owner, ...info }) => info),
    journal: await all('journal', ({ key: _key, origin: _origin, ...outcome }) => outcome),
    log: await all('log'),
    journeys: await all('journeys'),
    runs: await all('runs'),
    recordings: await all('recordings'),
    drafts: tab.threads.drafts.all(),
  }
}

const withoutCredentials = (text, field) =>
  field === 'signature' && text === given
    ? '0x'
    : text.replaceAll(key, '[redacted]').replaceAll(given, given.replaceAll('ab', '00'))

test('stored data comes back as it was apart from credentials, and adds nothing where it came from', async () => {
  const property = fc.asyncProperty(stored, async (data) => {
    const [home, away] = [await createBrowser().open(), await createBrowser().open()]
    await store(home, data)
    const before = await heldBy(home)
    const file = await exportData(home, dataJobs)
    for (const tab of [home, away]) {
      tab.page.location.reload = tab.close
      await importData(tab, await dataJobs.read(file), [], dataJobs)
    }
    expect(await heldBy(home)).toEqual(before)
    expect(await heldBy(away)).toEqual(mapText(before, withoutCredentials))
  })
  await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true })
})

test('an edited text is not taken for the one that was exported', () => {
  const exported = '{"prompt": "Use [redacted] now", "turns": 1}'
  expect(isExportOf('{"prompt": "Use a-key now", "turns": 1}', exported)).toBe(true)
  expect(isExportOf('{"prompt": "Use a-key now", "turns": 2}', exported)).toBe(false)
  expect(isExportOf('{"prompt": "Use a-key", "b": " now", "turns": 1}', exported)).toBe(false)
})
