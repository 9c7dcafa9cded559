import { isRecordOf, withOutcomes } from '#state/commits/outcomes.ts'
import type { Playground } from '#state/create-playground.ts'
import type { PageStorage } from '#state/storage/storage.ts'
import { storeVersion } from '#state/storage/store-version.ts'
import { withhold } from '#state/threads/imported-session.ts'
import { type DataFile, format } from './data-file.ts'
import { withoutSecrets } from './without-secrets.ts'

/** One transaction, so that the file is of one moment. */
async function readAll({ database }: PageStorage) {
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

export async function exportData(playground: Playground): Promise<DataFile> {
  const { storage, settings, wallet } = playground
  const drafts = playground.threads.drafts.all()
  const { threads, journal, ...others } = await readAll(storage)
  const { theme, connections, abis, descriptors, descriptorRegistry, chains } = settings.getState()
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
          journal.filter(isRecordOf(info)),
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
    settings: {
      theme,
      connections,
      abis,
      descriptors,
      descriptorRegistry: descriptorRegistry === 'off' ? 'off' : undefined,
      chains: chains.map(({ id, name, symbol }) => ({ id, name, symbol })),
      watched: wallet.watched.getState(),
    },
  }
  const sessionIds = [...threads.map(({ info }) => info), ...journal.map(({ origin }) => origin)]
    .map(({ sessionId }) => sessionId)
    .filter((id) => id !== withhold(id))
  return withoutSecrets(data, [...playground.connections.secrets(), ...sessionIds])
}
