import type { Entry } from '../thread/events.ts'
import { textOutsideChat } from '../thread/model-failure.ts'
import { callTitles, troublesIn } from './conduct/thread-findings.ts'

interface Problem {
  /** An App may recover from a revert, and what could not be read may have been anything. */
  kind: 'failure' | 'revert' | 'doubt'
  text: string
}

/** What went wrong in some turns, in its order, for a journey's run and for `chat` alike. */
export function problemsIn(
  entries: readonly Entry[],
  cards: readonly { blockedBy?: string | undefined }[],
): Problem[] {
  const titleOf = callTitles(entries)
  const failures = new Map(
    troublesIn(entries).flatMap(({ key, isCertain, text }) => (isCertain ? [[key, text]] : [])),
  )
  const failure = (text: string | undefined): Problem[] => (text ? [{ kind: 'failure', text }] : [])
  return [
    ...entries.flatMap((entry): Problem[] => {
      if (entry.type === 'message' && entry.sender === 'error')
        return failure(`The backend reported: ${textOutsideChat(entry)}`)
      if (entry.type === 'raw' && entry.malformed)
        return [{ kind: 'doubt', text: 'An event could not be read.' }]
      if (entry.type === 'tool' && entry.revert && !failures.has(entry.key))
        return [{ kind: 'revert', text: `${titleOf(entry)} reverted: ${entry.revert}` }]
      return failure(failures.get(entry.key))
    }),
    ...cards.flatMap(({ blockedBy }) => failure(blockedBy && `Blocked: ${blockedBy}`)),
  ]
}
