import { clsx } from 'clsx'
import { formatPassRate, summariseRuns } from '#core/journeys/summarise-runs.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { formatRunTime } from './status.tsx'

type Summary = ReturnType<typeof summariseRuns>[number]

const columns = ['Model', 'Pass rate', 'Errors', 'Time', 'Tool calls']

/** Runs of one text on one backend and App, by model and release. A stopped run says nothing, and is left out. */
export function RunGrid({ runs }: { runs: SavedRun[] }) {
  const summaries = summariseRuns(
    runs.filter(({ wasStopped }) => !wasStopped).map(({ run }) => run),
  ).toSorted((a, b) => (a.model ?? '').localeCompare(b.model ?? ''))
  if (summaries.length === 0) return null
  const hasReleases = new Set(summaries.map(({ release }) => release)).size > 1
  return (
    <table
      aria-label="Pass rates"
      className="w-full text-right tabular-nums [&_:is(th,td)]:px-2 [&_:is(th,td)]:first:pl-3 [&_:is(th,td)]:first:text-left [&_:is(th,td)]:last:pr-3"
    >
      <thead>
        <tr>
          {columns.map((name) => (
            <th
              key={name}
              scope="col"
              title={/Time|Tool/.test(name) ? 'The median' : undefined}
              className="eyebrow whitespace-nowrap py-2"
            >
              {name}
            </th>
          ))}
        </tr>
      </thead>
      {summaries.map((summary) => (
        <Rows
          key={JSON.stringify([summary.model, summary.release])}
          {...summary}
          hasReleases={hasReleases}
        />
      ))}
    </table>
  )
}

function Rows({ model, release, hasReleases, ...summary }: Summary & { hasReleases: boolean }) {
  const { passed, failed, unjudged, errors, passRate, flaky, medianMs, medianToolCalls } = summary
  return (
    <tbody className="border-t">
      <tr>
        <th scope="row" className="wrap-anywhere py-2 font-medium">
          {model ?? 'Default'}
          {hasReleases && (
            <span className="block font-normal text-muted text-xs">
              Release {release ?? 'not known'}
            </span>
          )}
        </th>
        <td className="whitespace-nowrap">
          {passRate === undefined ? (
            '–'
          ) : (
            <>
              <span className={clsx('font-medium', failed > 0 ? 'text-bad' : 'text-good')}>
                {formatPassRate({ passed, failed })}
              </span>{' '}
              <span className="text-muted text-xs">
                {passed}/{passed + failed}
              </span>
            </>
          )}
        </td>
        <td className={errors > 0 ? 'text-warn' : 'text-muted'}>{errors}</td>
        <td className="whitespace-nowrap">
          {medianMs === undefined ? '–' : formatRunTime(medianMs)}
        </td>
        <td>{medianToolCalls ?? '–'}</td>
      </tr>
      {[
        ...(unjudged > 0 ? [`${unjudged} not judged`] : []),
        ...flaky.map((title) => `Flaky: ${title}`),
      ].map((remark) => (
        <tr key={remark}>
          <td colSpan={columns.length} className="wrap-anywhere pb-2 text-warn text-xs">
            {remark}
          </td>
        </tr>
      ))}
    </tbody>
  )
}
