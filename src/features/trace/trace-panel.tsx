import { ListTree } from 'lucide-react'
import { use, useMemo } from 'react'
import { useStore } from 'zustand'
import { plural } from '#core/base/format.ts'
import { redactorOf } from '#core/base/redact.ts'
import { type EntryNode, nestEntries } from '#core/thread/nest-entries.ts'
import { orderTurns } from '#core/thread/order-turns.ts'
import { promptOf, type Turn } from '#core/thread/thread.ts'
import { useInspectorSearch } from '#state/use-inspector-search.ts'
import { useModelSteps } from '#state/use-model-steps.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation, WorkspaceContext } from '#state/workspace.ts'
import { Empty } from '#ui/empty.tsx'
import { SearchField } from '#ui/field.tsx'
import { layOutSteps, stepsOfTurn } from './lay-out-steps.ts'
import { layOutTurn } from './lay-out-turn.ts'
import { TimeAxis } from './time-axis.tsx'
import { searchableText, TraceEntry } from './trace-entry.tsx'

/** The picker lists this many turns up to the chosen one, so a long thread costs no more. */
const pickerReach = 100

function flatten(nodes: readonly EntryNode[], depth = 0): { node: EntryNode; depth: number }[] {
  return nodes.flatMap((node) => [{ node, depth }, ...flatten(node.children, depth + 1)])
}

function turnName(turn: Turn): string {
  return promptOf(turn)?.text.slice(0, 200) ?? (turn.cause ? "After the wallet's outcome" : 'Turn')
}

/** A search belongs to the thread in which it was typed. */
export default function TracePanel() {
  return <ThreadTrace key={use(WorkspaceContext)?.info?.id} />
}

function ThreadTrace() {
  const { layout, connections } = usePlayground()
  const thread = useConversation((state) => state.thread)
  const traced = useStore(layout, (state) => state.traced)
  const { search, field } = useInspectorSearch()
  const turns = useMemo(() => orderTurns(thread), [thread])
  const turn = thread.turns.get(traced?.turnId ?? '') ?? turns.at(-1)
  const steps = useModelSteps().data?.steps
  const timeline = useMemo(
    () => turn && (layOutSteps(turn, stepsOfTurn(turn, turns, steps ?? [])) ?? layOutTurn(turn)),
    [turn, turns, steps],
  )

  if (!turn || !timeline) {
    return (
      <Empty icon={ListTree} title="No trace yet">
        Each turn's tool calls show here in order, with their arguments and results.
      </Empty>
    )
  }

  const redact = redactorOf(connections.secrets())
  const first = Math.max(0, turns.indexOf(turn) - pickerReach)
  const rows = flatten(nestEntries(turn))
  const found = rows.filter(
    ({ node }) =>
      !search || searchableText(node.entry).toLowerCase().includes(search.toLowerCase()),
  )
  const calls = turn.entries.filter((entry) => entry.type === 'tool').length

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="space-y-2 border-b px-4 py-3">
        <select
          aria-label="Turn"
          className="control"
          value={turn.id}
          onChange={(event) => layout.setState({ traced: { turnId: event.target.value } })}
        >
          {turns.slice(first, first + 2 * pickerReach).map((option, index) => (
            <option key={option.id} value={option.id}>
              {first + index + 1}. {redact(turnName(option)).slice(0, 60)}
            </option>
          ))}
        </select>
        <SearchField label="Search the trace" {...field} />
        <p className="text-muted text-xs tabular-nums">
          {plural(calls, 'tool call')}
          {turn.state && ` · ${turn.state}`}
        </p>
        <TimeAxis timeline={timeline} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto p-2">
        {found.length === 0 && <p className="p-2 text-muted">Nothing in this turn matches.</p>}
        <ol aria-label="Trace">
          {found.map(({ node: { entry }, depth }) => (
            <TraceEntry
              key={entry.key}
              entry={entry}
              turnState={turn.state}
              depth={depth}
              timeline={timeline.kind === 'drawn' ? timeline : undefined}
              search={search}
              redact={redact}
              isOpen={traced?.key === entry.key}
              onToggle={(open) =>
                layout.setState({ traced: { turnId: turn.id, key: open ? entry.key : undefined } })
              }
            />
          ))}
        </ol>
      </div>
    </div>
  )
}
