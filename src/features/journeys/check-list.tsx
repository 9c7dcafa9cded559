import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import type { CheckResult } from '#core/journeys/run.ts'
import { looks, StatusIcon } from './status.tsx'

interface Props {
  checks: CheckResult[]
  /** Absent while there is no turn to show. */
  onOpen: (() => void) | undefined
}

export function CheckList({ checks, onOpen }: Props) {
  return (
    <ul className="divide-y">
      {checks.map(({ id, title, status, expected, observed }) => {
        const isBroken = status === 'failed' || status === 'warning'
        const { colour, word } = looks[status]
        return (
          <li key={id}>
            <button
              type="button"
              disabled={!onOpen}
              title={onOpen && 'Open the trace'}
              onClick={onOpen}
              className="group flex w-full gap-2.5 px-3 py-2 text-left enabled:hover:bg-canvas"
            >
              <StatusIcon status={status} className="mt-px" />
              <span className="wrap-anywhere grid min-w-0 flex-1 gap-x-4 gap-y-0.5 sm:grid-cols-2">
                <span className="col-span-full flex justify-between gap-3 font-medium">
                  {title}
                  {status !== 'passed' && status !== 'pending' && (
                    <span aria-hidden className={clsx('shrink-0 font-normal text-xs', colour)}>
                      {word}
                    </span>
                  )}
                </span>
                <span className="flex gap-1 text-xs">
                  <span className="w-15 shrink-0 text-muted">Expected</span> {expected}
                </span>
                {observed && (
                  <span className={clsx('flex gap-1 text-xs', isBroken && colour)}>
                    <span className="w-15 shrink-0 text-muted">Observed</span> {observed}
                  </span>
                )}
              </span>
              <ChevronRight className="size-3.5 self-center text-muted opacity-0 group-focus-visible:opacity-100 group-enabled:group-hover:opacity-100" />
            </button>
          </li>
        )
      })}
    </ul>
  )
}
