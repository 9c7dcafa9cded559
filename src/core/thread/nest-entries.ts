import type { Entry } from './events.ts'
import type { Turn } from './thread.ts'

export interface EntryNode {
  entry: Entry
  children: readonly EntryNode[]
}

const nested = new WeakMap<Turn, EntryNode[]>()

/**
 * A turn's entries as a tree: sub-agents under their `task` call, and their work under them.
 * A call is reported only once it has returned, so a running sub-agent stands alone until then.
 */
export function nestEntries(turn: Turn): EntryNode[] {
  const cached = nested.get(turn)
  if (cached) return cached

  const nodes = new Map(
    turn.entries.map((entry) => [entry.key, { entry, children: [] as EntryNode[] }]),
  )
  const roots: EntryNode[] = []
  for (const node of nodes.values()) {
    const siblings = parentKeys(node.entry)
      .map((key) => nodes.get(key)?.children)
      .find(Boolean)
    ;(siblings ?? roots).push(node)
  }
  nested.set(turn, roots)
  return roots
}

function parentKeys(entry: Entry): string[] {
  if (!('parent' in entry) || entry.parent === undefined) return []
  // The children of one `task` call are numbered after it: `<call>:1`, `<call>:2`.
  return entry.type === 'task' ? [entry.parent, entry.parent.replace(/:\d+$/, '')] : [entry.parent]
}
