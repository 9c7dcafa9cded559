import { PlaygroundError } from '#core/base/errors.ts'
import { isInFlight } from '#core/commit/commit-record.ts'
import { unresolvedCalls } from '#core/commit/unresolved-calls.ts'
import type { Database } from '#state/storage/database.ts'
import type { PageStorage } from '#state/storage/storage.ts'

/** How many requests may have sent something whose fate is not known. */
export async function countOpenSends({ database }: PageStorage): Promise<number> {
  const journal = await (await database()).getAll('journal')
  return journal.filter((record) => record.steps.some(isInFlight) || unresolvedCalls(record).length)
    .length
}

/** A reload would lose the wallet's answer. */
export async function refuseDuringCommit(db: Database): Promise<void> {
  if (!(await db.getAll('journal')).some(({ running }) => running)) return
  throw new PlaygroundError('conflict', 'A commit is under way in this or another tab.', {
    hint: 'Nothing was imported. Let it finish, then try again.',
  })
}
