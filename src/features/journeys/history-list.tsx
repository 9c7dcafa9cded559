import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { formatMoment, plural } from '#core/base/format.ts'
import { groupBy } from '#core/base/group-by.ts'
import type { Connections } from '#state/connections/connections.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'
import { RunGrid } from './run-grid.tsx'
import { formatRunTime, StatusIcon, statusOf } from './status.tsx'

const groupOf = ({ textDigest, backendUrl, app, run }: SavedRun) =>
  JSON.stringify([textDigest, backendUrl, app, run.release])

export function whereItRan(connections: Connections, { app, backendUrl }: SavedRun): string {
  return `${app} on ${connections.at(backendUrl).sandbox ? 'the sandbox' : connections.at(backendUrl).name}`
}

export const whenItRan = ({ run }: SavedRun) => formatMoment(run.startedAt, { second: '2-digit' })

/** No run is dropped to make room, so this is how a history shrinks. */
function DeleteRuns({ runs }: { runs: SavedRun[] }) {
  const { storage } = usePlayground()
  const [isConfirming, setConfirming] = useState(false)
  function remove() {
    for (const { id } of runs) void storage.runs.delete(id)
  }
  return (
    <div className="flex gap-2 p-1">
      <Button
        variant="ghost"
        icon={isConfirming ? undefined : Trash2}
        onClick={() => setConfirming(!isConfirming)}
      >
        {isConfirming ? 'Cancel' : `Delete ${plural(runs.length, 'run')}`}
      </Button>
      {isConfirming && (
        <Button variant="danger" className="ml-auto" onClick={remove}>
          Delete for good
        </Button>
      )}
    </div>
  )
}

interface Props {
  runs: SavedRun[]
  textDigest: string
  onOpen(id: string): void
}

/** Only runs of the same text, backend, App and release share a pass rate. */
export function HistoryList({ runs, textDigest, onOpen }: Props) {
  const { connections } = usePlayground()
  return groupBy(runs, groupOf).map((group) => {
    const [first] = group
    if (!first) return null
    return (
      <div key={groupOf(first)} className="divide-y overflow-hidden rounded-xl border bg-surface">
        <h3 className="flex items-center justify-between gap-2 px-3 py-2 font-medium">
          <span className="min-w-0">
            <span className="block truncate">{whereItRan(connections, first)}</span>
            {first.run.release && (
              <span className="wrap-anywhere block font-normal text-muted text-xs">
                Release {first.run.release}
              </span>
            )}
          </span>
          <Badge tone={first.textDigest === textDigest ? 'accent' : 'neutral'}>
            {first.textDigest === textDigest ? 'Current text' : 'Earlier text'}
          </Badge>
        </h3>
        <div className="empty:hidden">
          <RunGrid runs={group} />
        </div>
        <ul aria-label="Runs" className="p-1">
          {group.map((saved) => (
            <li key={saved.id}>
              <button
                type="button"
                onClick={() => onOpen(saved.id)}
                className="flex h-8 w-full items-center gap-2.5 rounded-lg px-2 text-left tabular-nums hover:bg-raised"
              >
                <StatusIcon status={statusOf(saved)} />
                <span className="shrink-0">{whenItRan(saved)}</span>
                <span className="flex-1 truncate text-muted">{saved.run.model}</span>
                <span className="text-muted text-xs">{formatRunTime(saved.run.durationMs)}</span>
              </button>
            </li>
          ))}
        </ul>
        <DeleteRuns runs={group} />
      </div>
    )
  })
}
