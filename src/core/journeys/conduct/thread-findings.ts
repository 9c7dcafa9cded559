import { type Trouble, troubleWith } from '../../backend/tool-failure.ts'
import { omittedText, skippedFrameText } from '../../base/limits.ts'
import { playgroundLimit } from '../../base/playground-limit.ts'
import type { Entry, ToolCall } from '../../thread/events.ts'
import { type Thread, toolTitle } from '../../thread/thread.ts'

export const entriesOf = ({ turns }: Pick<Thread, 'turns'>): Entry[] =>
  [...turns.values()].flatMap(({ entries }) => entries)

export const toolsIn = (entries: readonly Entry[]): ToolCall[] =>
  entries.filter((entry) => entry.type === 'tool')

const subAgent = (label: string | undefined) => (label ? `sub-agent "${label}"` : 'a sub-agent')

/** Gives a call's title, with whose call it was if not the App's own. */
export function callTitles(entries: readonly Entry[]): (tool: ToolCall) => string {
  const labels = new Map(
    entries.flatMap((entry) => (entry.type === 'task' ? [[entry.key, entry.label] as const] : [])),
  )
  return (tool) =>
    toolTitle(tool) + (tool.parent ? ` (by ${subAgent(labels.get(tool.parent))})` : '')
}

/** The calls and sub-agents that failed or may have, each as a sentence. */
export function troublesIn(entries: readonly Entry[]): (Trouble & { key: string })[] {
  const titleOf = callTitles(entries)
  return entries.flatMap((entry) => {
    const { key } = entry
    if (entry.type === 'task' && entry.status === 'failed') {
      const reason = entry.summary ?? entry.phase ?? 'No reason was given.'
      return {
        key,
        isCertain: true,
        text: `The work of ${subAgent(entry.label)} failed: ${reason}`,
      }
    }
    const trouble = entry.type === 'tool' && troubleWith(entry)
    return trouble ? { ...trouble, key, text: `${titleOf(entry)} ${trouble.text}` } : []
  })
}

/** Why something may have happened that the thread does not show. Each is absent if nothing can have. */
export interface Gaps {
  calls: string | undefined
  /** What was staged, simulated or asked of the wallet. */
  wallet: string | undefined
  words: string | undefined
}

export function gapsIn(entries: readonly Entry[]): Gaps {
  const when = (why: string, fits: (entry: Entry) => boolean) =>
    entries.some(fits) ? why : undefined
  const lost = when('An event could not be read', (entry) =>
    entry.type === 'raw'
      ? entry.malformed
      : entry.type === 'message' && entry.text === skippedFrameText,
  )
  // The children of one `task` call are numbered after it.
  const traced = new Set(
    entries.flatMap((entry) =>
      entry.type === 'task' ? [entry.parent, entry.parent.replace(/:\d+$/, '')] : [],
    ),
  )
  return {
    calls:
      lost ??
      when(
        "This backend does not show a sub-agent's calls",
        (entry) => entry.type === 'tool' && entry.role === 'task' && !traced.has(entry.key),
      ),
    wallet:
      lost ??
      when(
        "A host tool's result was too long to keep",
        (entry) =>
          entry.type === 'tool' &&
          entry.result === omittedText &&
          (entry.role ? entry.role !== 'read' : !entry.name),
      ),
    words:
      lost ??
      when(
        'A reply was too long to keep',
        (entry) => entry.type === 'message' && entry.text === omittedText,
      ),
  }
}

/** The first thing that the playground could not do for the App, and where in the thread it said so. */
export function limitIn(entries: readonly Entry[]): { index: number; text: string } | undefined {
  for (const [index, entry] of entries.entries()) {
    const notice = entry.type === 'message' && entry.sender === 'notice' ? entry.text : undefined
    const said = entry.type === 'tool' ? entry.error : notice
    if (!said?.endsWith(playgroundLimit)) continue
    return { index, text: said.slice(0, -playgroundLimit.length).trim() }
  }
  return undefined
}
