import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react'
import type { Wording } from '#core/evm/decode/wording.ts'
import type { Card } from '#core/thread/cards.ts'
import type { BackendForecast } from '#core/thread/request.ts'
import { serviceFeeCap } from '#core/thread/service-fee.ts'
import { backendVerdictOf } from '#core/thread/simulation.ts'
import { Address } from '#ui/address.tsx'
import { Amount } from '#ui/amount.tsx'
import { Disclosure } from '#ui/disclosure.tsx'

// biome-ignore-start lint/suspicious/noArrayIndexKey: a forecast's rows have no identity, and never reorder

function Guards({ guards }: Pick<BackendForecast, 'guards'>) {
  const passed = guards.filter(({ status }) => status === 'passed')
  return (
    <>
      {guards
        .filter(({ status }) => status !== 'passed')
        .map(({ name, status, message }, index) => (
          <p
            key={index}
            className={status === 'failed' ? 'flex gap-1.5 text-bad' : 'flex gap-1.5 text-warn'}
          >
            {status === 'failed' ? (
              <CircleX className="mt-0.5 size-3.5" />
            ) : (
              <TriangleAlert className="mt-0.5 size-3.5" />
            )}
            Guard {name}: {status}
            {message && `. ${message}`}
          </p>
        ))}
      {passed.length > 0 && (
        <p className="flex gap-1.5">
          <CircleCheck className="mt-0.5 size-3.5" />
          Guards passed: {passed.map(({ name }) => name).join(', ')}
        </p>
      )}
    </>
  )
}

function Claims({ forecast, words }: { forecast: BackendForecast; words: Wording }) {
  const units = <Row extends { asset: string }>(row: Row) =>
    row.asset === 'native' ? { ...row, ...words.units('native') } : row
  return (
    <>
      {forecast.balanceChanges.map((change, index) => (
        <p key={index}>
          {change.direction && (change.direction === 'out' ? '− ' : '+ ')}
          <Amount {...units(change)} />
          {change.account && change.account.toLowerCase() !== words.account?.toLowerCase() && (
            <>
              {' '}
              for <Address value={change.account} />
            </>
          )}
        </p>
      ))}
      {forecast.approvals.map(({ amount, unlimited, revoked, ...approval }, index) => (
        <p key={index}>
          <Address value={approval.spender} /> {revoked ? 'may no longer spend' : 'may spend'}{' '}
          {unlimited || revoked || amount === undefined ? (
            `${unlimited ? 'unlimited ' : ''}${approval.symbol ?? approval.asset}`
          ) : (
            <Amount {...approval} amount={amount} />
          )}
        </p>
      ))}
      {forecast.fees.map((fee, index) => (
        <p key={index}>
          Fee: <Amount {...units(fee)} />
        </p>
      ))}
      {forecast.warnings.map((warning, index) => (
        <p key={index} className="flex gap-1.5 text-warn">
          <TriangleAlert className="mt-0.5 size-3.5" /> {warning}
        </p>
      ))}
      <Guards guards={forecast.guards} />
    </>
  )
}

// biome-ignore-end lint/suspicious/noArrayIndexKey: see above

function FeeQuote(props: { amount: bigint; isPayable?: boolean; words: Wording }) {
  const { amount, isPayable, words } = props
  const ifPayable =
    amount > serviceFeeCap
      ? `is above the cap of ${words.amount('native', serviceFeeCap)} and cannot be paid here`
      : 'is a step of its own afterwards'
  return (
    <p>
      It quotes a service fee of {words.amount('native', amount)}, which{' '}
      {isPayable ? ifPayable : 'is not sent'}.
    </p>
  )
}

/** What the backend says of a request. It is a claim, so it is folded away unless it warns. */
export function BackendForecastSection({ card, words }: { card: Card; words: Wording }) {
  const { review: forecast, simulation } = card
  if (!forecast && !simulation) return null
  const { note, fee, isFeePayable } = simulation?.backend ?? {}
  // What blocks the card is said at its top already.
  const warns =
    card.state === 'Ready' &&
    !!forecast &&
    (forecast.warnings.length > 0 || forecast.guards.some(({ status }) => status !== 'passed'))
  return (
    <section aria-label="The backend's review" className="wrap-anywhere space-y-1 text-muted">
      <Disclosure
        key={`${warns}`}
        initiallyOpen={warns}
        summary={
          <>
            What the backend says{' '}
            {simulation && (
              <span className="ml-auto text-xs">
                Its simulation: {backendVerdictOf(simulation)}
              </span>
            )}
          </>
        }
      >
        {forecast && <Claims forecast={forecast} words={words} />}
        {note && <p>{note}</p>}
        {fee && !isFeePayable && <FeeQuote amount={fee.amount} words={words} />}
      </Disclosure>
      {fee && isFeePayable && !card.fee && <FeeQuote amount={fee.amount} words={words} isPayable />}
    </section>
  )
}
