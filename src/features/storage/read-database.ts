import { groupByKey } from '#core/base/group-by.ts'
import { isRecordOf, withOutcomes } from '#state/commits/outcomes.ts'
import type { Database } from '#state/storage/database.ts'
import { storeVersion } from '#state/storage/store-version.ts'
import { withhold } from '#state/threads/imported-session.ts'
import { type DataFile, format } from './data-file.ts'
import { withoutSecrets } from './without-secrets.ts'

/** One transaction, so that the file is of one moment. */
async function readAll(db: Database) {
  const read = db.transaction(db.objectStoreNames)
  const threads = await Promise.all(
    (await read.objectStore('threads').getAll()).map(async (info) => ({
      info,
      rows: await read.objectStore('log').index('thread').getAll(info.id),
      outgoing: await read.objectStore('outbox').get(info.id),
    })),
  )
  return {
    threads,
    journal: await read.objectStore('journal').getAll(),
    journeys: await read.objectStore('journeys').getAll(),
    runs: await read.objectStore('runs').getAll(),
    recordings: await read.objectStore('recordings').getAll(),
  }
}

/** What an export needs that is not in the database. */
export interface HeldByPage extends Pick<DataFile, 'drafts' | 'settings'> {
  secrets: (string | undefined)[]
}

export async function readDatabase(
  db: Database,
  { drafts, settings, secrets }: HeldByPage,
): Promise<DataFile> {
  const { threads, journal, ...others } = await readAll(db)
  const bySession = groupByKey(journal, ({ origin }) => origin.sessionId)
  const unsent = threads.flatMap(({ info, outgoing }) => {
    const typed = drafts[info.id] ?? ''
    if (!outgoing || outgoing.state === 'accepted' || typed.includes(outgoing.text)) return []
    return [[info.id, `${outgoing.text}\n\n${typed}`.trim()]]
  })
  const data: DataFile = {
    format,
    version: storeVersion,
    threads: threads.map(
      ({ info: { ownerId: _owner, started: _started, activity: _activity, ...info }, rows }) => ({
        ...info,
        sessionId: withhold(info.sessionId),
        log: withOutcomes(
          rows.flatMap((row) => row.chunks),
          bySession.get(info.sessionId)?.filter(isRecordOf(info)) ?? [],
        ),
      }),
    ),
    journal: journal.map(
      ({
        key: _key,
        trail: _trail,
        origin: { ownerId: _owner, rpcUrl: _rpc, ...origin },
        ...outcome
      }) => ({
        ...outcome,
        origin: { ...origin, sessionId: withhold(origin.sessionId) },
      }),
    ),
    ...others,
    drafts: { ...drafts, ...Object.fromEntries(unsent) },
    settings,
  }
  const sessionIds = [...threads.map(({ info }) => info), ...journal.map(({ origin }) => origin)]
    .map(({ sessionId }) => sessionId)
    .filter((id) => id !== withhold(id))
  return withoutSecrets(data, [...secrets, ...sessionIds])
}
