import { clsx } from 'clsx'
import { Bot, Braces, MessageSquare, StickyNote, User } from 'lucide-react'
import type { Entry } from '#core/thread/events.ts'
import { type Turn, toolTitle } from '#core/thread/thread.ts'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { Notice } from '#ui/notice.tsx'
import { reveal } from '#ui/reveal.ts'
import { RoutePlan } from '#ui/route-plan.tsx'
import { RunStatus } from '#ui/run-status.tsx'
import { lengthOf, type Timeline } from './lay-out-turn.ts'
import { RunAgain } from './run-again.tsx'
import { Bars, describeSpans, formatSpan } from './time-axis.tsx'

interface Description {
  title: string
  subtitle: string | undefined
  texts: Record<string, string | undefined>
}

function describe(entry: Entry): Description {
  switch (entry.type) {
    case 'tool':
      return {
        title: toolTitle(entry),
        subtitle: entry.roleGuessed
          ? `guess: ${entry.role}`
          : entry.label === toolTitle(entry)
            ? undefined
            : entry.label,
        texts: { Arguments: entry.args, Result: entry.result },
      }
    case 'task':
      return {
        title: 'sub-agent',
        subtitle: entry.label,
        texts: { Summary: entry.summary ?? entry.phase },
      }
    case 'raw':
      return {
        title: entry.name,
        subtitle: entry.malformed ? 'Could not be read' : 'Unknown event',
        texts: { Event: entry.raw },
      }
    default:
      return {
        title: entry.type === 'note' ? 'note' : entry.sender,
        subtitle: entry.text.slice(0, 200),
        texts: { Text: entry.text },
      }
  }
}

export function searchableText(entry: Entry): string {
  const { title, subtitle, texts } = describe(entry)
  return [title, subtitle, ...Object.values(texts)].join('\n')
}

function EntryIcon({ entry, turnState }: Pick<Props, 'entry' | 'turnState'>) {
  if (entry.type === 'tool') return <RunStatus status={entry.status} turnState={turnState} />
  const isUser = entry.type === 'message' && entry.sender === 'user'
  const Icon = isUser
    ? User
    : { message: MessageSquare, task: Bot, note: StickyNote, raw: Braces }[entry.type]
  return <Icon className="size-3.5 text-muted" />
}

interface Props {
  entry: Entry
  turnState: Turn['state']
  depth: number
  timeline: Timeline | undefined
  search: string
  /** For the row's one line. Opened, an entry is what was sent. */
  redact(text: string): string
  isOpen: boolean
  onToggle(open: boolean): void
}

export function TraceEntry(props: Props) {
  const { entry, turnState, depth, timeline, search, redact, isOpen, onToggle } = props
  const { title, subtitle, texts } = describe(entry)
  const spans = timeline?.rows.get(entry.key) ?? []
  return (
    <li ref={isOpen ? reveal : undefined}>
      <button
        type="button"
        aria-expanded={isOpen}
        title={describeSpans(spans) || undefined}
        onClick={() => onToggle(!isOpen)}
        className={clsx(
          'block w-full rounded-lg px-2 text-left hover:bg-raised',
          isOpen && 'bg-raised',
        )}
      >
        <span className="flex h-8 items-center gap-2" style={{ paddingLeft: `${depth}rem` }}>
          <EntryIcon entry={entry} turnState={turnState} />
          <code className="max-w-[60%] shrink-0 truncate text-xs">{title}</code>
          <span className="flex-1 truncate text-muted">{redact(subtitle ?? '')}</span>
          {spans.length > 0 && (
            <span className="shrink-0 text-muted text-xs tabular-nums">
              {formatSpan(lengthOf(spans))}
            </span>
          )}
        </span>
        {timeline && spans.length > 0 && (
          <span className="-mt-1 block pb-1.5">
            <Bars spans={spans} totalMs={timeline.totalMs} className="h-1.5 bg-raised" />
          </span>
        )}
      </button>
      {isOpen && (
        <div className="space-y-2 px-1 py-2">
          {spans.length > 0 && <p className="text-muted text-xs">{describeSpans(spans)}.</p>}
          {entry.type === 'tool' && entry.error && <Notice tone="bad">{entry.error}</Notice>}
          {entry.type === 'tool' && entry.routes && <RoutePlan routes={entry.routes} />}
          {entry.type === 'tool' && entry.args === undefined && (
            <p className="text-muted">The backend did not send this call's arguments.</p>
          )}
          {entry.type === 'tool' && <RunAgain call={entry} />}
          {Object.entries(texts).map(
            ([label, text]) =>
              text !== undefined && (
                <CodeViewer key={label} label={label} text={text} highlight={search} />
              ),
          )}
        </div>
      )}
    </li>
  )
}
