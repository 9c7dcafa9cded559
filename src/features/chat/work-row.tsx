import { clsx } from 'clsx'
import { Bot, Braces, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { toolWords } from '#core/backend/tool-words.ts'
import { indentJson } from '#core/base/indent-json.ts'
import { omittedText } from '#core/base/limits.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import type { ToolCall } from '#core/thread/events.ts'
import type { EntryNode } from '#core/thread/nest-entries.ts'
import { toolTitle } from '#core/thread/thread.ts'
import { useShown } from '#state/shown.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { RoutePlan } from '#ui/route-plan.tsx'
import { RunStatus } from '#ui/run-status.tsx'

/** Rows unmount when they scroll away, so which ones a conversation has open is kept here. */
const expanded = new WeakMap<Conversation, ReadonlyMap<string, boolean>>()

const previewLength = 1200
const unreadable = 'The backend sent an event that could not be read'

function Preview({ label, text }: { label: string; text: string | undefined }) {
  if (!text) return null
  const shown = (text.length < 20 * previewLength && indentJson(text)) || text
  return (
    <div>
      <p className="eyebrow mb-1">{label}</p>
      <pre className="code-block">
        {shown.length > previewLength
          ? `${shown.slice(0, previewLength)}\n… the rest is in the trace`
          : shown}
      </pre>
    </div>
  )
}

interface FoldProps {
  entryKey: string
  turnId: string
  summary: ReactNode
  children: ReactNode
}

function TraceLink({ entryKey, turnId }: Pick<FoldProps, 'entryKey' | 'turnId'>) {
  const { inspect } = usePlayground()
  const openInTrace = () => inspect('trace', { traced: { turnId, key: entryKey } })
  return (
    <button type="button" className="link" onClick={openInTrace}>
      Open in trace
    </button>
  )
}

function Fold({ entryKey, turnId, summary, children }: FoldProps) {
  const { conversation } = useShown()
  const [isOpen, setOpen] = useState(!!conversation && !!expanded.get(conversation)?.get(entryKey))
  function toggle(open: boolean) {
    setOpen(open)
    if (conversation)
      expanded.set(conversation, new Map(expanded.get(conversation)).set(entryKey, open))
  }
  return (
    <details open={isOpen} onToggle={(event) => toggle(event.currentTarget.open)}>
      <summary className="-mx-2 flex h-7 list-none items-center gap-2 rounded-lg px-2 hover:bg-raised">
        {summary}
        <ChevronRight className={clsx('ml-auto size-3.5 text-muted', isOpen && 'rotate-90')} />
      </summary>
      {isOpen && (
        <div className="space-y-2 py-2 pl-5.5">
          {children}
          <TraceLink entryKey={entryKey} turnId={turnId} />
        </div>
      )}
    </details>
  )
}

function Status({ status, turnId }: { status: ToolCall['status']; turnId: string }) {
  const turnState = useConversation(({ thread }) => thread.turns.get(turnId)?.state)
  return <RunStatus status={status} turnState={turnState} />
}

function ToolRow({ tool, turnId }: { tool: ToolCall; turnId: string }) {
  const summary = (
    <>
      <Status status={tool.status} turnId={turnId} />
      <code className="max-w-[60%] shrink-0 truncate text-xs">{toolTitle(tool)}</code>
      {tool.name && tool.label !== tool.name && (
        <span className="truncate text-muted">{tool.label}</span>
      )}
      {tool.roleGuessed && (
        <Badge title="The backend does not name its tools, so this is inferred from the result.">
          guess: {tool.role}
        </Badge>
      )}
      {tool.simulated?.passed === false && <Badge tone="bad">did not pass</Badge>}
      {tool.routes && <Badge>plan</Badge>}
    </>
  )
  return (
    <>
      <Fold entryKey={tool.key} turnId={turnId} summary={summary}>
        {tool.routes && <RoutePlan routes={tool.routes} />}
        <Preview label="Arguments" text={tool.args} />
        <Preview label="Result" text={tool.result} />
      </Fold>
      {tool.error && <p className="wrap-anywhere pb-1 pl-5.5 text-bad">{tool.error}</p>}
      {tool.result === omittedText && <p className="pb-1 pl-5.5 text-warn">{omittedText}</p>}
    </>
  )
}

function PlainToolRow({ tool, turnId }: { tool: ToolCall; turnId: string }) {
  return (
    <>
      <p className="flex h-7 items-center gap-2 text-muted">
        <Status status={tool.status} turnId={turnId} />
        <span className="truncate">{toolWords(tool)}</span>
        {tool.simulated?.passed === false && <Badge tone="bad">did not pass</Badge>}
      </p>
      {tool.error && <p className="wrap-anywhere pb-1 pl-5.5 text-bad">{tool.error}</p>}
    </>
  )
}

function Work({ node: { entry }, turnId }: { node: EntryNode; turnId: string }) {
  const { isPlain } = useShown()
  switch (entry.type) {
    case 'tool': {
      const Row = isPlain ? PlainToolRow : ToolRow
      return <Row tool={entry} turnId={turnId} />
    }
    case 'task':
      return (
        <p className="flex h-7 items-center gap-2">
          <Status status={entry.status} turnId={turnId} />
          <Bot className="size-3.5 text-muted" />
          <span className="truncate font-medium">{entry.label ?? 'Sub-agent'}</span>
          <span className="truncate text-muted">{entry.summary ?? entry.phase}</span>
        </p>
      )
    case 'raw':
      if (isPlain) return entry.malformed && <p className="py-1 text-warn">{unreadable}</p>
      return (
        <Fold
          entryKey={entry.key}
          turnId={turnId}
          summary={
            <>
              <Braces className={clsx('size-3.5', entry.malformed ? 'text-warn' : 'text-muted')} />
              <code className="truncate text-xs">{entry.name}</code>
              <span className={clsx('truncate', entry.malformed ? 'text-warn' : 'text-muted')}>
                {entry.malformed ? unreadable : 'Unknown event'}
              </span>
            </>
          }
        >
          <Preview label="As it arrived" text={entry.raw} />
        </Fold>
      )
    default:
      return <p className="wrap-anywhere py-1 text-muted">{entry.text}</p>
  }
}

/** A tool call, a sub-agent or an unknown event, with whatever ran under it. */
export function WorkRow({ node, turnId }: { node: EntryNode; turnId: string }) {
  return (
    <div>
      <Work node={node} turnId={turnId} />
      {node.children.length > 0 && (
        <ul className="ml-1.5 border-l pl-4">
          {node.children.map((child) => (
            <li key={child.entry.key}>
              <WorkRow node={child} turnId={turnId} />
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
