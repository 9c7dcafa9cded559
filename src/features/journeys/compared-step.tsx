import { clsx } from 'clsx'
import { ArrowLeftRight, Split, Wrench } from 'lucide-react'
import type { ComparedRow } from '#core/journeys/compare/compare-runs.ts'
import type { RunStep } from '#core/journeys/compare/run-steps.ts'
import { Badge } from '#ui/badge.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Markdown } from '#ui/markdown/markdown.tsx'
import { reveal } from '#ui/reveal.ts'
import { StatusIcon } from './status.tsx'

export const kindNames = {
  prompt: 'Prompt',
  tool: 'Tool call',
  transaction: 'Transaction',
  answer: "Wallet's answer",
  reply: 'Reply',
  check: 'Check',
  error: 'Error',
}

const fieldsShown = 6
const charactersShown = 300

/** A long value is shown from just before where it leaves the other. */
function excerpt(value: string, other = ''): string {
  if (value.length <= charactersShown) return value
  let same = 0
  while (same < value.length && value[same] === other[same]) same++
  const from = Math.max(0, same - 64)
  const to = from + charactersShown
  return `${from > 0 ? '…' : ''}${value.slice(from, to)}${to < value.length ? '…' : ''}`
}

interface SideProps {
  step: RunStep | undefined
  other: RunStep | undefined
  row: ComparedRow
}

function Field({ field, step, other }: { field: string } & Pick<SideProps, 'step' | 'other'>) {
  return (
    <p className="wrap-anywhere min-w-0 font-mono text-xs">
      <span className="text-muted">{excerpt(field)}:</span>{' '}
      {excerpt(step?.fields.get(field) ?? '(none)', other?.fields.get(field))}
    </p>
  )
}

function Discounted({ row: { sides, discounted } }: { row: ComparedRow }) {
  const [left, right] = sides
  const reasons = new Set(discounted.flatMap(({ reasons }) => reasons))
  return (
    <div className="col-span-full text-muted text-xs">
      <Disclosure summary={`Discounted: ${[...reasons].join('; ')}`}>
        {discounted.map(({ field }) => (
          <div key={field} className="grid grid-cols-2 gap-x-6 max-sm:gap-x-3">
            <Field field={field} step={left} other={right} />
            <Field field={field} step={right} other={left} />
          </div>
        ))}
      </Disclosure>
    </div>
  )
}

function Side({ step, other, row: { changed, likeness } }: SideProps) {
  const absence = likeness === 'unreached' ? 'This run did not get that far' : 'Not in this run'
  if (!step) return <p className="text-muted italic">{absence}</p>
  const { kind, text, note, status } = step
  if (kind === 'reply')
    return (
      <div className="min-w-0 *:text-sm!">
        <Markdown text={text} />
      </div>
    )
  // The text and a check's status are on show already.
  const listed = changed.filter((field) => field !== (status ? 'status' : 'text'))
  return (
    <div className="wrap-anywhere flex min-w-0 gap-2">
      {status && <StatusIcon status={status} className="mt-px" />}
      {kind === 'tool' && <Wrench className="mt-0.5 size-3.5 text-muted" />}
      {kind === 'transaction' && <ArrowLeftRight className="mt-0.5 size-3.5 text-muted" />}
      <div className="min-w-0 space-y-0.5">
        <p className={clsx(kind === 'prompt' && 'font-medium', kind === 'tool' && 'font-mono')}>
          {text}
        </p>
        {note && <p className="text-muted text-xs">{note}</p>}
        {listed.slice(0, fieldsShown).map((field) => (
          <Field key={field} field={field} step={step} other={other} />
        ))}
        {listed.length > fieldsShown && (
          <p className="text-muted text-xs">and {listed.length - fieldsShown} more</p>
        )}
      </div>
    </div>
  )
}

export function ComparedStep({ row, isParting }: { row: ComparedRow; isParting: boolean }) {
  const { kind, sides, likeness, discounted } = row
  const [left, right] = sides
  return (
    <li
      ref={isParting ? reveal : undefined}
      aria-current={isParting || undefined}
      className={clsx(
        'grid scroll-my-24 grid-cols-2 gap-x-6 gap-y-1 border-t px-3 py-2 max-sm:gap-x-3',
        likeness === 'different' && 'shadow-[inset_3px_0_var(--color-warn)]',
        isParting && 'bg-warn-soft',
      )}
    >
      {(isParting || (likeness !== 'same' && likeness !== 'unreached' && left && right)) && (
        <p className="col-span-full flex items-center gap-2 text-muted text-xs">
          {isParting && (
            <Badge className="bg-warn! text-surface!">
              <Split /> First difference
            </Badge>
          )}
          {kindNames[kind]} {likeness === 'reworded' ? 'in other words' : 'differs'}
        </p>
      )}
      <Side step={left} other={right} row={row} />
      <Side step={right} other={left} row={row} />
      {discounted.length > 0 && <Discounted row={row} />}
    </li>
  )
}
