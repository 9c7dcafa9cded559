import { clsx } from 'clsx'
import { Split, X } from 'lucide-react'
import { useMemo, useState } from 'react'
import { plural } from '#core/base/format.ts'
import { groupBy } from '#core/base/group-by.ts'
import { type ComparedRow, compareRuns } from '#core/journeys/compare/compare-runs.ts'
import { placeName } from '#core/journeys/compare/run-steps.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { IconButton } from '#ui/button.tsx'
import { Empty } from '#ui/empty.tsx'
import { ComparedStep, kindNames } from './compared-step.tsx'
import { whenItRan, whereItRan } from './history-list.tsx'
import { useRunHistory } from './run-history.ts'
import { lookOf, StatusIcon, statusOf } from './status.tsx'

/** The run that most likely explains this one: of its journey, and with another verdict if any has. */
function counterpartOf(saved: SavedRun, runs: SavedRun[]): SavedRun | undefined {
  const others = runs.filter(({ id }) => id !== saved.id)
  const own = others.filter(({ journeyId }) => journeyId === saved.journeyId)
  const judged = own.filter(({ run }) => run.verdict !== 'error')
  return judged.find(({ run }) => run.verdict !== saved.run.verdict) ?? own[0] ?? others[0]
}

function agreementOf(rows: ComparedRow[]): string {
  const isCutShort = rows.some(({ likeness }) => likeness === 'unreached')
  const count = rows.flatMap(({ discounted }) => discounted).length
  return `No difference${isCutShort ? ' as far as both went' : ''}${count > 0 ? `, apart from ${plural(count, 'discounted value')}` : ''}`
}

interface PickerProps {
  label: string
  saved: SavedRun
  onPick(id: string): void
}

function RunPicker({ label, saved, onPick }: PickerProps) {
  const { connections } = usePlayground()
  const status = statusOf(saved)
  return (
    <div className="min-w-0 space-y-1.5">
      <select
        aria-label={label}
        className="control tabular-nums"
        value={saved.id}
        onChange={({ target }) => onPick(target.value)}
      >
        {groupBy(useRunHistory(), ({ journeyId }) => journeyId).map((group) => (
          <optgroup key={group[0]?.journeyId} label={group[0]?.run.story}>
            {group.map((one) => (
              <option key={one.id} value={one.id}>
                {[whenItRan(one), lookOf(statusOf(one)).word, one.run.release, one.run.model]
                  .filter(Boolean)
                  .join(' · ')}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <p className="flex items-center gap-1.5 font-medium">
        <span aria-hidden>
          <StatusIcon status={status} />
        </span>
        {lookOf(status).word}
      </p>
      <p className="wrap-anywhere text-muted text-xs">
        {whereItRan(connections, saved)} · {saved.run.model ?? 'default model'}
        <span className="block">Release {saved.run.release ?? 'not known'}</span>
      </p>
    </div>
  )
}

export function ComparePane({ opened, onClose }: { opened: SavedRun; onClose(): void }) {
  const runs = useRunHistory()
  const [ids, setIds] = useState(() =>
    [opened, counterpartOf(opened, runs) ?? opened]
      .sort((a, b) => a.run.startedAt - b.run.startedAt)
      .map(({ id }) => id),
  )
  const [left, right] = ids.map((id) => runs.find((saved) => saved.id === id))
  const comparison = useMemo(() => left && right && compareRuns(left.run, right.run), [left, right])
  const { rows = [], parting } = comparison ?? {}
  return (
    <section aria-label="Comparison" className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-3 border-b pr-2 pl-4">
        <h2 className="font-semibold text-base">Compare</h2>
        <p role="status" className={clsx('flex-1 text-xs', parting ? 'text-warn' : 'text-muted')}>
          {parting
            ? `They part at: ${placeName(parting.place)}, ${kindNames[parting.kind].toLowerCase()}`
            : comparison && agreementOf(rows)}
        </p>
        <IconButton label="Close the comparison" icon={X} onClick={onClose} />
      </div>
      {left && right ? (
        <>
          <div className="grid shrink-0 grid-cols-2 gap-6 border-b px-6 py-3 max-sm:gap-3 max-sm:px-3">
            <RunPicker label="Left run" saved={left} onPick={(id) => setIds([id, right.id])} />
            <RunPicker label="Right run" saved={right} onPick={(id) => setIds([left.id, id])} />
          </div>
          <section
            key={ids.join()}
            aria-label="Steps"
            // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it
            tabIndex={0}
            className="min-h-0 flex-1 space-y-3 overflow-y-auto p-3"
          >
            {groupBy(rows, ({ place }) => placeName(place)).map((group) => {
              const name = placeName(group[0]?.place ?? 0)
              return (
                <div key={name} className="overflow-hidden rounded-xl border bg-surface">
                  <h3 className="eyebrow px-3 py-2">{name}</h3>
                  <ol aria-label={name}>
                    {group.map((row, index) => (
                      // biome-ignore lint/suspicious/noArrayIndexKey: a tool may be called twice
                      <ComparedStep key={index} row={row} isParting={row === parting} />
                    ))}
                  </ol>
                </div>
              )
            })}
          </section>
        </>
      ) : (
        <Empty icon={Split} title="A run is gone">
          One of the two was deleted, or made room for newer runs.
        </Empty>
      )}
    </section>
  )
}
