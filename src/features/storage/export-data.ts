import type { LogChunk } from '#core/thread/events.ts'
import { database } from '#state/database.ts'
import { drafts } from '#state/drafts.ts'
import { withhold } from '#state/imported-session.ts'
import { settings } from '#state/settings.ts'
import { storeVersion } from '#state/store-version.ts'
import { watched } from '#state/wallet/watch-connector.ts'
import { type DataFile, format } from './data-file.ts'
import { withoutSecrets } from './without-secrets.ts'

/** One transaction, so that the file is of one moment. */
async function readAll() {
  const db = await database()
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

export async function exportData(): Promise<DataFile> {
  const { threads, journal, ...others } = await readAll()
  const { theme, connections, abis, chains } = settings.getState()
  const unsent = threads.flatMap(({ info, outgoing }) => {
    const typed = drafts.getState()[info.id] ?? ''
    if (!outgoing || outgoing.state === 'accepted' || typed.includes(outgoing.text)) return []
    return [[info.id, `${outgoing.text}\n\n${typed}`.trim()]]
  })
  const data: DataFile = {
    format,
    version: storeVersion,
    threads: threads.map(({ info: { ownerId: _owner, started: _started, ...info }, rows }) => ({
      ...info,
      sessionId: withhold(info.sessionId),
      log: rows.flatMap((row): LogChunk[] => row.chunks),
    })),
    journal: journal.map(({ key: _key, origin: { ownerId: _owner, ...origin }, ...outcome }) => ({
      ...outcome,
      origin: { ...origin, sessionId: withhold(origin.sessionId) },
    })),
    ...others,
    drafts: { ...drafts.getState(), ...Object.fromEntries(unsent) },
    settings: {
      theme,
      connections,
      abis,
      chains: chains.map(({ id, name, symbol }) => ({ id, name, symbol })),
      watched: watched.getState(),
    },
  }
  return withoutSecrets(
    data,
    [...threads.map(({ info }) => info), ...journal.map(({ origin }) => origin)]
      .map(({ sessionId }) => sessionId)
      .filter((id) => id !== withhold(id)),
    journal.flatMap(({ steps }) => steps.flatMap(({ progress }) => progress.signature ?? [])),
  )
}
