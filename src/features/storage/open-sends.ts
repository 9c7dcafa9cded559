import { PlaygroundError } from '#core/errors.ts'
import { isInFlight } from '#core/transactions/commit-record.ts'
import { database } from '#state/database.ts'
import { unresolvedSends } from '#state/unresolved-sends.ts'

const readJournal = async () => (await database()).getAll('journal')

/** How many requests may have sent something whose fate is not known. */
export async function countOpenSends(): Promise<number> {
  const isWarnedOf = (key: string) => Boolean(unresolvedSends.getState()[key]?.length)
  const journal = await readJournal()
  return journal.filter(({ key, steps }) => steps.some(isInFlight) || isWarnedOf(key)).length
}

/** A reload would lose the wallet's answer. */
export async function refuseDuringCommit(): Promise<void> {
  if (!(await readJournal()).some(({ running }) => running)) return
  throw new PlaygroundError('conflict', 'A commit is under way in this or another tab.', {
    hint: 'Nothing was imported. Let it finish, then try again.',
  })
}
