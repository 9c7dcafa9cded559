import { clsx } from 'clsx'
import { KeyRound } from 'lucide-react'
import type { Wording } from '#core/evm/decode/wording.ts'
import { movementOf } from '#core/review/movement.ts'
import type { Review } from '#core/review/review.ts'
import {
  allowanceSentence,
  whyNotKnown,
  worstBeside,
  worstNotes,
} from '#core/review/worst-words.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import type { BalanceChange } from '#core/thread/chain-simulation.ts'
import { Amount } from '#ui/amount.tsx'
import { Badge } from '#ui/badge.tsx'
import { Sentence } from './sentence.tsx'

interface ChangeProps {
  change: BalanceChange
  atWorst: string | undefined
  words: Wording
}

function Change({ change: { asset, direction, amount, tokenId }, atWorst, words }: ChangeProps) {
  return (
    <li className="flex flex-wrap items-baseline justify-between gap-x-2">
      <span
        className={clsx('font-semibold text-lg leading-snug', direction === 'in' && 'text-good')}
      >
        {direction === 'in' ? '+ ' : '− '}
        {tokenId !== undefined ? (
          <span className="wrap-anywhere">{`${amount} × #${tokenId} of ${words.token(asset)}`}</span>
        ) : atWorst ? (
          // A price will move the last digits anyway, and the worst case needs their room.
          <span title={words.amount(asset, amount)} className="wrap-anywhere tabular-nums">
            {words.roughly(asset, amount)}
          </span>
        ) : (
          <Amount amount={amount} {...words.units(asset)} asset={asset} />
        )}
      </span>
      {atWorst && (
        <span className="wrap-anywhere ml-auto font-medium tabular-nums">
          <span className="sr-only">, at worst </span>
          {atWorst}
        </span>
      )}
    </li>
  )
}

/** What you pay and get. A plan has a dashed edge, so that it never looks like a fact. */
export function MovementSummary({ card, review }: { card: Card; review: Review }) {
  const { words } = review
  const movement = movementOf(card, words)
  if (!movement) return null
  const { source, title, changes, fee, note, isApproximate } = movement
  const isFact = source === 'receipts'
  const ahead = !isFact && (isOpen(card) || card.state === 'In wallet') ? review.worst : undefined
  const beside = ({ asset, tokenId }: BalanceChange) =>
    ahead && tokenId === undefined ? worstBeside(asset, ahead, words) : undefined
  const hasColumn = changes?.some(beside)
  const notes = ahead ? [...(hasColumn ? [] : whyNotKnown(ahead)), ...worstNotes(ahead, words)] : []
  // The simulation does not read Permit2's own allowances.
  const left = ahead?.allowances.map((grant) => allowanceSentence(grant, words)) ?? []
  const grants = [...new Set([...movement.grants, ...left])]
  return (
    <section
      aria-label={isFact ? 'What moved' : 'Simulation'}
      className={clsx('space-y-1 rounded-lg border bg-canvas p-3', !isFact && 'border-dashed')}
    >
      <h4 className="eyebrow flex items-center justify-between gap-2">
        {title}
        {isApproximate && <Badge tone="warn">Approximate</Badge>}
        {hasColumn && (
          <span aria-hidden className="shrink-0">
            At worst
          </span>
        )}
      </h4>
      {changes && (
        <ul>
          {changes.map((change) => (
            <Change
              key={`${change.asset} ${change.tokenId}`}
              change={change}
              atWorst={beside(change)}
              words={words}
            />
          ))}
          {changes.length === 0 && (
            <li className="font-medium">{isFact ? 'No change, fees aside' : 'No change now'}</li>
          )}
        </ul>
      )}
      {notes.map((sentence) => (
        <p key={sentence}>
          <Sentence text={sentence} />
        </p>
      ))}
      {grants.map((sentence) => (
        <p key={sentence} className="flex gap-1.5">
          <KeyRound className="mt-0.5 size-3.5 text-muted" /> {sentence}
        </p>
      ))}
      {fee && <p className="text-muted tabular-nums">{fee}</p>}
      {note && <p className="wrap-anywhere text-muted">{note}</p>}
    </section>
  )
}
