import { clsx } from 'clsx'
import { KeyRound } from 'lucide-react'
import type { Wording } from '#core/evm/decode/wording.ts'
import { movementOf } from '#core/review/movement.ts'
import type { Card } from '#core/thread/cards.ts'
import type { BalanceChange } from '#core/thread/chain-simulation.ts'
import { Amount } from '#ui/amount.tsx'
import { Badge } from '#ui/badge.tsx'

function Change({
  change: { asset, direction, amount, tokenId },
  words,
}: {
  change: BalanceChange
  words: Wording
}) {
  return (
    <li className={clsx('font-semibold text-lg leading-snug', direction === 'in' && 'text-good')}>
      {direction === 'in' ? '+ ' : '− '}
      {tokenId === undefined ? (
        <Amount amount={amount} {...words.units(asset)} asset={asset} />
      ) : (
        <span className="wrap-anywhere">{`${amount} × #${tokenId} of ${words.token(asset)}`}</span>
      )}
    </li>
  )
}

/** What you pay and get. A plan has a dashed edge, so that it never looks like a fact. */
export function MovementSummary({ card, words }: { card: Card; words: Wording }) {
  const movement = movementOf(card, words)
  if (!movement) return null
  const { source, title, changes, grants, fee, note, isApproximate } = movement
  const isFact = source === 'receipts'
  return (
    <section
      aria-label={isFact ? 'What moved' : 'Simulation'}
      className={clsx('space-y-1 rounded-lg border bg-canvas p-3', !isFact && 'border-dashed')}
    >
      <h4 className="eyebrow flex items-center justify-between">
        {title}
        {isApproximate && <Badge tone="warn">Approximate</Badge>}
      </h4>
      {changes && (
        <ul>
          {changes.map((change) => (
            <Change key={`${change.asset} ${change.tokenId}`} change={change} words={words} />
          ))}
          {changes.length === 0 && (
            <li className="font-medium">{isFact ? 'No change, fees aside' : 'No change now'}</li>
          )}
        </ul>
      )}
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
