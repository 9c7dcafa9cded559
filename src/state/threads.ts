import { useStore } from 'zustand'
import { database, type ThreadInfo } from './database.ts'
import { forkMark } from './fork.ts'
import { route } from './route.ts'
import { sharedMap } from './shared-map.ts'
import { reportStorageProblem } from './storage-problem.ts'

/** Every saved thread, by its local id. */
export const threads = sharedMap<ThreadInfo>('threads')

export async function loadThreads(): Promise<void> {
  try {
    const saved = await (await database()).getAll('threads')
    threads.setState(new Map(saved.map((info) => [info.id, info])), true)
  } catch (error) {
    reportStorageProblem(error)
  }
}

export async function saveThread(thread: ThreadInfo): Promise<void> {
  const info = { ...thread, ...forkMark(thread) }
  threads.share(info.id, info)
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
  threads.share(id, undefined)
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
