import { sleep } from '#core/sleep.ts'
import { createChainReader } from '#core/transactions/chain-reader.ts'
import { type CommitRecord, isUnfinished } from '#core/transactions/commit-record.ts'
import { Committer } from '#core/transactions/committer.ts'
import { Journal } from '#core/transactions/journal.ts'
import { requestsOf, showRecord } from './conversations.ts'
import { credentials, identityOf } from './credentials.ts'
import { database } from './database.ts'
import { rpcClient } from './rpc.ts'
import { noteUnresolved } from './unresolved-sends.ts'

const watchMs = 3000
/** A transaction that nobody has seen for this long is checked only when the user asks. */
const watchForMs = 60 * 60_000

const unfinished = new Map<string, CommitRecord>()
const tabs = new BroadcastChannel('aomi-playground:journal')

function track(record: CommitRecord) {
  if (isUnfinished(record)) unfinished.set(record.key, record)
  else unfinished.delete(record.key)
  noteUnresolved(record)
  void showRecord(record)
}

// If the tab that is committing closes, this one takes over the checking and reporting.
tabs.onmessage = ({ data }: MessageEvent<CommitRecord>) => track(data)

const journal = new Journal(
  {
    get: async (key) => (await database()).get('journal', key),
    all: async () => (await database()).getAll('journal'),
    async put(record) {
      // Only `strict` waits for the disk, and the record has to outlast a power cut.
      const write = (await database()).transaction('journal', 'readwrite', { durability: 'strict' })
      await Promise.all([write.store.put(record), write.done])
    },
  },
  (record) => {
    track(record)
    tabs.postMessage(record)
  },
)

export const committer = new Committer({
  journal,
  session: requestsOf,
  chain: async (chainId, origin) => createChainReader(rpcClient(origin, chainId)),
  clock: { now: Date.now, sleep },
  withLock: (key, work, options) =>
    navigator.locks.request(
      `aomi-playground:commit:${key}`,
      { ifAvailable: !options?.wait },
      async (lock) => {
        if (lock) await work()
      },
    ),
})

function isWorthWatching({ running, notice, steps }: CommitRecord): boolean {
  if (running || notice === 'due') return true
  return steps.some(({ progress: { state, unseen, since = 0 } }) =>
    state === 'pending' && !unseen ? true : Date.now() - since < watchForMs,
  )
}

/** Keeps checking and reporting on unfinished commits, whichever thread is on screen. */
export async function watchCommits(): Promise<void> {
  credentials.subscribe(async (vault, before) => {
    for (const { key, notice, origin } of await journal.all().catch(() => [])) {
      const tokenIn = (held: typeof vault) =>
        identityOf(held, origin.backendUrl, origin.ownerId)?.token ??
        held[origin.backendUrl]?.accountToken
      const isBack = tokenIn(vault) !== undefined && tokenIn(vault) !== tokenIn(before)
      if (notice === 'impossible' && isBack) void committer.renotify(key).catch(() => undefined)
    }
  })

  // Whatever fails here is tried again next round, and Check again shows the user why.
  const resume = ({ key }: CommitRecord) => committer.resume(key).catch(() => undefined)
  const saved = await journal.all().catch(() => [])
  saved.forEach(noteUnresolved)
  const left = saved.filter(isUnfinished)
  for (const record of left) unfinished.set(record.key, record)
  // None is awaited, so that a wallet or RPC that never answers holds up only its own record.
  left.forEach(resume)
  for (;;) {
    await sleep(watchMs)
    for (const record of unfinished.values()) if (isWorthWatching(record)) void resume(record)
  }
}
