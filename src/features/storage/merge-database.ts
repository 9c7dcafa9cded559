import { digest } from '#core/base/digest.ts'
import { groupBy } from '#core/base/group-by.ts'
import {
  type CommitRecord,
  isInFlight,
  isUnfinished,
  recordKey,
} from '#core/commit/commit-record.ts'
import type { RecordStep } from '#core/thread/outcome.ts'
import type { Database } from '#state/storage/database.ts'
import { withhold } from '#state/threads/imported-session.ts'
import type { DataFile } from './data-file.ts'
import { isExportOf } from './without-secrets.ts'

function beginWrite(db: Database) {
  return db.transaction(db.objectStoreNames, 'readwrite', { durability: 'strict' })
}
type Write = ReturnType<typeof beginWrite>

async function mergeThread(write: Write, { log, ...info }: DataFile['threads'][number]) {
  const threads = write.objectStore('threads')
  const rows = write.objectStore('log')
  const held = await threads.get(info.id)
  const sessionId = withhold(info.sessionId)
  if (held) {
    // Only an earlier import of this very thread gives way, and only to a log that goes further.
    if (held.sessionId !== sessionId) return
    const [imported] = await rows.index('thread').getAll(info.id)
    if (log.length <= (imported?.chunks.length ?? 0)) return
    for (const key of await rows.index('thread').getAllKeys(info.id)) await rows.delete(key)
  }
  const title = held?.renamed && { title: held.title, renamed: true }
  await threads.put({ ...info, ...title, sessionId, ownerId: '', started: true })
  await rows.add({ threadId: info.id, chunks: log })
}

/** Dismissed, a send is never resumed, and a review of the same call still warns of it. */
function atRest(step: RecordStep): RecordStep {
  if (!isInFlight(step)) return step
  if (step.progress.state === 'opening') return { ...step, progress: { state: 'untouched' } }
  const detail = 'It was unresolved when it was exported.'
  return { ...step, progress: { ...step.progress, state: 'dismissed', since: Date.now(), detail } }
}

function importedRecord(saved: DataFile['journal'][number]): CommitRecord {
  const origin = { ...saved.origin, sessionId: withhold(saved.origin.sessionId), ownerId: '' }
  const record = { ...saved, origin, key: recordKey(origin, saved.requestId) }
  if (!isUnfinished(record)) return record
  return {
    ...record,
    revision: record.revision + 1,
    running: false,
    notice: record.notice === 'due' ? 'impossible' : record.notice,
    steps: record.steps.map(atRest),
  }
}

async function mergeJournal(write: Write, records: DataFile['journal']) {
  const journal = write.objectStore('journal')
  const held = new Set(
    (await journal.getAll()).map(({ origin, requestId }) =>
      recordKey({ ...origin, sessionId: withhold(origin.sessionId) }, requestId),
    ),
  )
  await Promise.all(
    records.map(importedRecord).map(async (record) => {
      if (held.has(record.key)) return
      held.add(record.key)
      await journal.add(record)
    }),
  )
}

/** Nothing says which of two texts is the newer, so both are kept. */
async function mergeTexts(write: Write, name: 'journeys' | 'recordings', data: DataFile) {
  const store = write.objectStore(name)
  for (const saved of data[name]) {
    const held = await store.get(saved.id)
    if (held && (held.text === saved.text || isExportOf(held.text, saved.text))) continue
    const added = held
      ? { ...saved, id: digest([saved.id, saved.text]), name: `${saved.name} (imported)` }
      : saved
    if (!(await store.getKey(added.id))) await store.add(added)
  }
}

/** One transaction: all of it is stored, or none. */
export async function mergeDatabase(db: Database, data: DataFile): Promise<void> {
  const write = beginWrite(db)
  async function merge() {
    // Side by side, since each request waits on another process. Only copies of one thread take turns.
    await Promise.all(
      groupBy(data.threads, ({ id }) => id).map(async (copies) => {
        for (const thread of copies) await mergeThread(write, thread)
      }),
    )
    await mergeJournal(write, data.journal)
    await mergeTexts(write, 'journeys', data)
    await mergeTexts(write, 'recordings', data)
    const runs = write.objectStore('runs')
    for (const run of data.runs) if (!(await runs.getKey(run.id))) await runs.add(run)
  }
  await Promise.all([merge(), write.done]).catch((error) => {
    // A failed request aborts by itself. Anything else would leave the earlier writes to commit.
    if (!write.error) write.abort()
    throw error
  })
}
