import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { database, type ThreadInfo } from './database.ts'
import { route } from './route.ts'
import { reportStorageProblem } from './storage-problem.ts'

/** Every saved thread, by its local id. */
export const threads = createStore<ReadonlyMap<string, ThreadInfo>>(() => new Map())

const tabs = new BroadcastChannel('aomi-playground:threads')

function remember(id: string, info: ThreadInfo | undefined) {
  const next = new Map(threads.getState())
  if (info) next.set(id, info)
  else next.delete(id)
  threads.setState(next, true)
}

tabs.onmessage = ({ data }: MessageEvent<{ id: string; info?: ThreadInfo }>) =>
  remember(data.id, data.info)

export async function loadThreads(): Promise<void> {
  try {
    const saved = await (await database()).getAll('threads')
    threads.setState(new Map(saved.map((info) => [info.id, info])), true)
  } catch (error) {
    reportStorageProblem(error)
  }
}

export async function saveThread(info: ThreadInfo): Promise<void> {
  remember(info.id, info)
  tabs.postMessage({ id: info.id, info })
  await database()
    .then((db) => db.put('threads', info))
    .catch(reportStorageProblem)
}

export async function updateThread(id: string, change: Partial<ThreadInfo>): Promise<void> {
  const info = threads.getState().get(id)
  if (info) await saveThread({ ...info, ...change })
}

export function newThreadId(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 10)
}

/** Removes a thread from this browser. Its commit records stay in the journal. */
export async function forgetThread(id: string): Promise<void> {
  remember(id, undefined)
  tabs.postMessage({ id })
  try {
    const db = await database()
    const transaction = db.transaction(['threads', 'log', 'cursors', 'outbox'], 'readwrite')
    const log = transaction.objectStore('log')
    const chunkKeys = await log.index('thread').getAllKeys(id)
    await Promise.all([
      ...chunkKeys.map((key) => log.delete(key)),
      transaction.objectStore('threads').delete(id),
      transaction.objectStore('cursors').delete(id),
      transaction.objectStore('outbox').delete(id),
      transaction.done,
    ])
  } catch (error) {
    reportStorageProblem(error)
  }
}

/** The thread that the URL names, if it belongs to this backend. */
export function useThreadInfo(backendUrl: string): ThreadInfo | undefined {
  const id = useStore(route, ({ thread }) => thread)
  const info = useStore(threads, (all) => all.get(id ?? ''))
  return info?.backendUrl === backendUrl ? info : undefined
}
