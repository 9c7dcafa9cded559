import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import type { CheckResult, ToolComparison } from '#core/journeys/run.ts'
import { lookOf, StatusIcon } from './status.tsx'

interface Props {
  checks: CheckResult[]
  /** Absent while there is no turn to show. */
  onOpen: (() => void) | undefined
}

function ToolSide({ title, tools }: { title: string; tools: ToolComparison['chosen'] }) {
  return (
    <span className="mt-1.5 grid content-start gap-1.5">
      {tools.map(({ name, description }) => (
        <span key={name} className="grid gap-0.5 rounded-lg border bg-canvas px-2.5 py-2 text-xs">
          <span>
            <span className="text-muted">{title}</span> <code className="font-medium">{name}</code>
          </span>
          {description}
        </span>
      ))}
    </span>
  )
}

export function CheckList({ checks, onOpen }: Props) {
  return (
    <ul className="divide-y">
      {checks.map(({ id, title, status, expected, observed, tools }) => {
        const isBroken = status === 'failed' || status === 'warning'
        const { colour, word } = lookOf(status)
        // In half of the row, a long value would be a tower of short lines.
        const isLong = [expected, observed].some((text) => text && text.length > 48)
        const pair = clsx('flex gap-1 text-xs', isLong && 'col-span-full')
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
                <span className={pair}>
                  <span className="w-15 shrink-0 text-muted">Expected</span> {expected}
                </span>
                {observed && (
                  <span className={clsx(pair, isBroken && colour)}>
                    <span className="w-15 shrink-0 text-muted">Observed</span> {observed}
                  </span>
                )}
                {tools && <ToolSide title="Expected tool" tools={tools.expected} />}
                {tools && <ToolSide title="Chosen tool" tools={tools.chosen} />}
              </span>
              <ChevronRight className="size-3.5 self-center text-muted opacity-0 group-focus-visible:opacity-100 group-enabled:group-hover:opacity-100" />
            </button>
          </li>
        )
      })}
    </ul>
  )
}
