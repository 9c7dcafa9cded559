import type { ConversationStorage } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import type { PageStorage } from '../storage/storage.ts'

export async function readThread({ database }: PageStorage, threadId: string) {
  const transaction = (await database()).transaction(['log', 'cursors', 'outbox'])
  const [rows, cursor, outgoing] = await Promise.all([
    transaction.objectStore('log').index('thread').getAll(threadId),
    transaction.objectStore('cursors').get(threadId),
    transaction.objectStore('outbox').get(threadId),
  ])
  return { chunks: rows.flatMap((row) => row.chunks), cursor, outgoing }
}

/** Removes a thread from this browser. Its commit records stay in the journal. */
export async function eraseThread({ database, threads, report }: PageStorage, id: string) {
  threads.share(id, undefined)
  try {
    const write = (await database()).transaction(
      ['threads', 'log', 'cursors', 'outbox'],
      'readwrite',
    )
    const log = write.objectStore('log')
    const chunkKeys = await log.index('thread').getAllKeys(id)
    await Promise.all([
      ...chunkKeys.map((key) => log.delete(key)),
      ...(['threads', 'cursors', 'outbox'] as const).map((name) =>
        write.objectStore(name).delete(id),
      ),
      write.done,
    ])
  } catch (error) {
    report(error)
  }
}

export function threadStorage(
  { database, threads, report }: PageStorage,
  threadId: string,
  share: (chunks: LogChunk[]) => void,
): ConversationStorage {
  // What a failed write held goes into the next one, so that a stored cursor never skips events.
  let unsaved: LogChunk[] = []
  let writing = Promise.resolve()

  async function write(cursor: string | undefined) {
    const chunks = unsaved.slice()
    const transaction = (await database()).transaction(['log', 'cursors'], 'readwrite')
    await Promise.all([
      chunks.length > 0 && transaction.objectStore('log').add({ threadId, chunks }),
      cursor !== undefined && transaction.objectStore('cursors').put(cursor, threadId),
      transaction.done,
    ])
    unsaved = unsaved.slice(chunks.length)
  }

  return {
    append(chunks, cursor) {
      unsaved.push(...chunks)
      if (chunks.length > 0) share(chunks)
      writing = writing
        .then(() => (threads.getState().has(threadId) ? write(cursor) : undefined))
        .catch(report)
    },

    saveOutgoing(outgoing) {
      writing = writing
        .then(async () => {
          const db = await database()
          await (outgoing ? db.put('outbox', outgoing, threadId) : db.delete('outbox', threadId))
        })
        .catch(report)
      return writing
    },
  }
}
