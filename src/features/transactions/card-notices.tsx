import type { Card, CardStep } from '#core/transactions/cards.ts'
import { Notice } from '#ui/notice.tsx'
import { useCardPlace } from './use-card-place.ts'

function explain(card: Card, step: CardStep, isFork: boolean): string | undefined {
  const { progress, status, failure } = step
  if (progress?.state === 'replaced')
    return 'The wallet sent a different transaction in its place, so this was not done.'
  if (progress?.state === 'dismissed')
    return 'You dismissed it without knowing whether it was sent. Asking the App again could pay twice.'
  if (progress?.unseen) {
    return 'The chain has not seen this hash. It may have been dropped, or may be a proposal that a multisig has yet to run. It could still go through.'
  }
  switch (status) {
    case 'Unknown':
      return `${progress ? (failure ?? '') : 'A wallet was opened for this somewhere else.'} It may have been sent, so look in the wallet's activity. Asking the App again could pay twice.`
    case 'In wallet':
      return isFork
        ? 'It is being carried out on the fork.'
        : 'Confirm or decline it in your wallet.'
    case 'Cancelled':
      return 'It was cancelled in the wallet, so this was not done.'
    case 'Reverted':
      return 'It was mined but reverted. Only its gas was spent.'
    case 'Mismatched':
      return step.hash
        ? 'The transaction that was sent differs from the one that you reviewed.'
        : 'The backend handed over something other than what you reviewed, so the wallet was not opened.'
    case 'Failed':
      return failure ?? 'The backend gave no reason.'
    case 'Expired':
      return 'The request ran out of time. Ask the App again.'
    default:
      return card.state === 'Discarded'
        ? 'The App dropped this before asking for a signature.'
        : undefined
  }
}

/** Why the card is in the state that it is in. */
export function CardNotices({ card }: { card: Card }) {
  const { fork } = useCardPlace()
  const landed = card.steps.filter(({ status }) => status === 'Confirmed').length
  const current = card.steps.find(({ status }) => status !== 'Confirmed')
  const explanation = current && explain(card, current, fork)
  const refusal = card.steps
    .flatMap((step) => step.payload ?? [])
    .find((p) => p.kind === 'unsupported')
  const isBad = ['Reverted', 'Mismatched', 'Failed'].includes(current?.status ?? '')
  const isCalm = ['In wallet', 'Discarded', 'Expired', 'Cancelled'].includes(card.state)
  return (
    <>
      {card.blockedBy && <Notice tone="bad" title={card.blockedBy} />}
      {refusal && current?.status === 'Waiting' && (
        <Notice tone="warn" title="This cannot be signed here">
          {refusal.reason}
        </Notice>
      )}
      {card.state === 'Partly landed' && (
        <Notice tone="warn" title={`${landed} of ${card.steps.length} steps landed`}>
          What landed stays in effect. The rest was not done.
        </Notice>
      )}
      {explanation && (
        <Notice tone={isBad ? 'bad' : isCalm ? 'neutral' : 'warn'}>
          {explanation}
          {current.progress?.differences?.map(({ field, reviewed, actual }) => (
            <pre key={field} className="code-block mt-2">
              {`${field}\nreviewed  ${reviewed}\nactual    ${actual}`}
            </pre>
          ))}
        </Notice>
      )}
    </>
  )
}
