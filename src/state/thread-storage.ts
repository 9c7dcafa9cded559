import type { ConversationStorage } from '#core/thread/conversation.ts'
import type { LogChunk } from '#core/thread/events.ts'
import { database } from './database.ts'
import { reportStorageProblem } from './storage-problem.ts'
import { threads } from './threads.ts'

export async function readThread(threadId: string) {
  const transaction = (await database()).transaction(['log', 'cursors', 'outbox'])
  const [rows, cursor, outgoing] = await Promise.all([
    transaction.objectStore('log').index('thread').getAll(threadId),
    transaction.objectStore('cursors').get(threadId),
    transaction.objectStore('outbox').get(threadId),
  ])
  return { chunks: rows.flatMap((row) => row.chunks), cursor, outgoing }
}

export function threadStorage(threadId: string): ConversationStorage {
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
      writing = writing
        .then(() => (threads.getState().has(threadId) ? write(cursor) : undefined))
        .catch(reportStorageProblem)
    },

    saveOutgoing(outgoing) {
      writing = writing
        .then(async () => {
          const db = await database()
          await (outgoing ? db.put('outbox', outgoing, threadId) : db.delete('outbox', threadId))
        })
        .catch(reportStorageProblem)
      return writing
    },
  }
}
