import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react'
import type { Chain } from 'viem'
import type { Card } from '#core/transactions/cards.ts'
import { Address } from '#ui/address.tsx'
import { Amount } from '#ui/amount.tsx'

/** What the backend says of a request. */
export function BackendReviewSection({ card, chain }: { card: Card; chain: Chain | undefined }) {
  const { review, from } = card
  const fee = card.simulation?.backend.fee
  if (!review && !fee) return null
  const native = chain?.nativeCurrency ?? { symbol: 'native', decimals: 18 }
  const units = <Row extends { asset: string }>(row: Row) =>
    row.asset === 'native' ? { ...row, symbol: native.symbol, decimals: 18 } : row
  return (
    <section aria-label="The backend's review" className="space-y-1.5 rounded-lg bg-canvas p-3">
      <h4 className="eyebrow">The backend's review</h4>
      {/* biome-ignore-start lint/suspicious/noArrayIndexKey: these rows have no identity and never reorder */}
      {review?.balanceChanges.map((change, index) => (
        <p key={index} className="font-medium">
          {change.direction === 'out' ? '− ' : change.direction === 'in' ? '+ ' : ''}
          <Amount {...units(change)} />
          {change.account && change.account.toLowerCase() !== from?.toLowerCase() && (
            <span className="font-normal text-muted">
              {' '}
              for <Address value={change.account} />
            </span>
          )}
        </p>
      ))}
      {review?.approvals.map((approval, index) => (
        <p key={index}>
          <Address value={approval.spender} />{' '}
          {approval.revoked ? 'may no longer spend' : 'may spend'}{' '}
          {approval.unlimited || approval.revoked || approval.amount === undefined ? (
            `${approval.unlimited ? 'unlimited ' : ''}${approval.symbol ?? approval.asset}`
          ) : (
            <Amount {...approval} amount={approval.amount} />
          )}
        </p>
      ))}
      {review?.fees.map((quoted, index) => (
        <p key={index}>
          Fee: <Amount {...units(quoted)} />
        </p>
      ))}
      {review?.warnings.map((warning, index) => (
        <p key={index} className="wrap-anywhere flex gap-1.5 text-warn">
          <TriangleAlert className="mt-0.5 size-3.5" /> {warning}
        </p>
      ))}
      {review?.guards.map(({ name, status, message }, index) => {
        const [Icon, colour] =
          status === 'passed'
            ? [CircleCheck, 'text-good']
            : status === 'failed'
              ? [CircleX, 'text-bad']
              : [TriangleAlert, 'text-warn']
        return (
          <p key={index} className="wrap-anywhere flex gap-1.5 text-muted">
            <Icon className={`mt-0.5 size-3.5 ${colour}`} />
            Guard {name}: {status}
            {message && `. ${message}`}
          </p>
        )
      })}
      {/* biome-ignore-end lint/suspicious/noArrayIndexKey: see above */}
      {fee && (
        <p className="text-muted">
          It quotes a service fee of <Amount amount={fee.amount} {...native} />. That is no part of
          this request, and is not sent.
        </p>
      )}
    </section>
  )
}
