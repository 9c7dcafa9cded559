import { plural } from '#core/base/format.ts'
import { tallyOf } from '#core/journeys/reports/wording.ts'
import { useRunHistory } from './run-history.ts'
import { statusOf } from './status.tsx'
import { useRound } from './use-round.ts'

/** How far the latest press of Run has come, when it makes more than one run. */
export function RoundProgress() {
  const { total, batchAt, isRunning } = useRound()
  const statuses = useRunHistory()
    .filter((saved) => saved.batchAt === batchAt)
    .map(statusOf)
  if (total < 2) return null
  return (
    <div
      role="status"
      aria-label="Progress"
      className="shrink-0 space-y-1.5 border-t px-4.5 py-3 tabular-nums"
    >
      <p className="font-medium">
        {isRunning
          ? `Run ${Math.min(statuses.length + 1, total)} of ${total}`
          : `${statuses.length} of ${plural(total, 'run')}`}
      </p>
      <div className="h-1 overflow-hidden rounded-full bg-line">
        <div
          className="h-full bg-accent-solid transition-[width]"
          style={{ width: `${(100 * statuses.length) / total}%` }}
        />
      </div>
      <p className="min-h-4 text-muted text-xs">{tallyOf(statuses)}</p>
    </div>
  )
}
