import { clsx } from 'clsx'
import { CornerDownRight } from 'lucide-react'
import { memo } from 'react'
import type { Exchange, WireEntry } from '#core/backend/wire/wire-log.ts'
import { Badge, type Tone } from '#ui/badge.tsx'
import { reveal } from '#ui/reveal.ts'
import { frameParts, WireDetails } from './wire-details.tsx'

const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' })

function statusOf({ state, status }: Exchange): { label: string; tone: Tone } {
  if (state === 'failed') return { label: 'Failed', tone: 'bad' }
  if (state === 'redirected') return { label: 'Redirect', tone: 'warn' }
  if (state === 'streaming') return { label: 'Live', tone: 'accent' }
  if (!status) return { label: state === 'closed' ? 'Closed' : 'Waiting', tone: 'neutral' }
  return { label: String(status), tone: status < 400 ? 'good' : 'bad' }
}

export function searchableText(entry: WireEntry): string {
  if (entry.type === 'frame') return [entry.path, entry.requestId, entry.text].join('\n')
  const { method, path, requestHeaders, requestBody, answerHeaders, answerBody, failure } = entry
  const line = `${method} ${path} ${statusOf(entry).label}`
  return [line, requestHeaders, requestBody, answerHeaders, answerBody, failure].join('\n')
}

function Summary({ entry }: { entry: WireEntry }) {
  if (entry.type === 'frame') {
    const { event, data } = frameParts(entry.text.slice(0, 200))
    return (
      <>
        <CornerDownRight className="ml-3 size-3.5 text-muted" />
        <code className="max-w-[40%] shrink-0 truncate text-xs">{event}</code>
        <span className="flex-1 truncate text-muted text-xs">{data}</span>
      </>
    )
  }
  const { label, tone } = statusOf(entry)
  return (
    <>
      <Badge tone={tone} className="min-w-9 justify-center tabular-nums">
        {label}
      </Badge>
      <code className="flex-1 truncate text-xs">
        <span className="text-muted">{entry.method}</span> {entry.path.slice(0, 200)}
      </code>
    </>
  )
}

interface Props {
  entry: WireEntry
  search: string
  isOpen: boolean
  onOpen(id: number | undefined): void
}

export const WireRow = memo(function WireRow({ entry, search, isOpen, onOpen }: Props) {
  return (
    <li ref={isOpen ? reveal : undefined}>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => onOpen(isOpen ? undefined : entry.id)}
        className={clsx(
          'flex h-8 w-full items-center gap-2 rounded-lg px-2 text-left hover:bg-raised',
          isOpen && 'bg-raised',
        )}
      >
        <Summary entry={entry} />
        {entry.count > 1 && <Badge className="tabular-nums">×{entry.count}</Badge>}
        <span className="shrink-0 text-muted text-xs tabular-nums">{clock.format(entry.at)}</span>
      </button>
      {isOpen && <WireDetails entry={entry} search={search} />}
    </li>
  )
})
