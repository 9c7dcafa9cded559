import { clsx } from 'clsx'
import { LoaderCircle } from 'lucide-react'
import { type Verdict, verdictWords } from '#core/journeys/reports/wording.ts'
import type { JourneyRun } from '#core/journeys/run.ts'
import { smokeCells, smokeColumns, smokeRow } from '#core/journeys/smoke/smoke-table.ts'
import { Badge } from '#ui/badge.tsx'
import type { SmokeState } from './smoke-runs.ts'

export interface Line {
  app: string
  progress: SmokeState | 'skipped' | 'unasked'
}

const tones: Partial<Record<Verdict, 'accent' | 'good' | 'bad' | 'warn'>> = {
  running: 'accent',
  passed: 'good',
  failed: 'bad',
  unjudged: 'warn',
  error: 'warn',
}

export const statusOf = ({ progress }: Line) =>
  typeof progress === 'string' ? progress : progress.verdict

function remarksOn({ error, checks, problems }: JourneyRun): string[] {
  if (error) return [`${error.message} ${error.hint}`]
  const failed = checks.filter(({ status }) => status === 'failed')
  const open = failed.length > 0 ? failed : checks.filter(({ status }) => status !== 'passed')
  return [...new Set([...open.map(({ observed }) => observed), ...problems])]
}

/** On a phone each App is a block, whose cells carry their column's name. */
function AppRows({ app, progress }: Line) {
  const status = statusOf({ app, progress })
  const run = typeof progress === 'string' ? undefined : progress
  const cells = smokeCells(run ? smokeRow({ file: app, runs: [run] }) : {})
  const noKey = status === 'skipped' ? ['It is private. Open it, and enter its key first.'] : []
  const remarks = run ? remarksOn(run) : noKey
  return (
    <tbody className="border-t max-md:block max-md:py-1.5">
      <tr className="grid-cols-3 *:py-2 *:pr-3 *:last:pr-0 max-md:grid max-md:*:py-1">
        <th scope="row" className="wrap-anywhere col-span-2 font-medium">
          {app}
        </th>
        {smokeColumns.map((column, index) => (
          <td
            key={column}
            className={clsx(
              'wrap-anywhere',
              cells[index] === '-' && 'text-muted',
              !run?.turns[0] && 'max-md:hidden',
            )}
          >
            <span className="block text-muted text-xs md:hidden">{column}</span>
            {cells[index]}
          </td>
        ))}
        <td className="col-start-3 row-start-1 text-right">
          <Badge tone={tones[status] ?? 'neutral'}>
            {status === 'running' && <LoaderCircle className="animate-spin" />}
            {verdictWords[status]}
          </Badge>
        </td>
      </tr>
      {remarks.map((remark) => (
        <tr key={remark} className="max-md:block">
          <td colSpan={smokeColumns.length + 2} className="pb-2 text-muted text-xs max-md:block">
            <span className="wrap-anywhere line-clamp-3">{remark}</span>
          </td>
        </tr>
      ))}
    </tbody>
  )
}

export function SmokeTable({ lines }: { lines: Line[] }) {
  return (
    <table aria-label="Apps asked" className="w-full text-left tabular-nums max-md:block">
      <thead className="max-md:hidden">
        <tr>
          {['App', ...smokeColumns, 'Result'].map((column) => (
            <th
              key={column}
              scope="col"
              className="eyebrow whitespace-nowrap pr-3 pb-2 last:w-28 last:pr-0 last:text-right"
            >
              {column}
            </th>
          ))}
        </tr>
      </thead>
      {lines.map((line) => (
        <AppRows key={line.app} {...line} />
      ))}
    </table>
  )
}
