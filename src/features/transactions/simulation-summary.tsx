import { clsx } from 'clsx'
import { KeyRound } from 'lucide-react'
import type { Card } from '#core/transactions/cards.ts'
import { isUnlimited } from '#core/transactions/decode/intent.ts'
import type { Wording } from '#core/transactions/decode/wording.ts'
import {
  type BalanceChange,
  type Grant,
  netChanges,
} from '#core/transactions/simulate/chain-simulation.ts'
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

function grantSentence(
  { token, spender, kind, amount = 0n, remaining }: Grant,
  words: Wording,
): string {
  const who = words.party(spender)
  if (kind === 'operator') return `Afterwards, ${who} can take every item of ${words.token(token)}`
  if (kind === 'token') return `Afterwards, ${who} can take #${amount} of ${words.token(token)}`
  if (remaining === 0n) return `The approval of ${words.amount(token, amount)} is used up`
  const left = remaining ?? amount
  return `Afterwards, ${who} can still take ${isUnlimited(left) ? `all your ${words.token(token)}` : words.amount(token, left)}`
}

/** Our own simulation, on the chain. */
export function SimulationSummary({ card, words }: { card: Card; words: Wording }) {
  const { simulation, state } = card
  const wentWrong = !['Staged', 'Ready', 'Blocked', 'In wallet', 'Pending', 'Confirmed'].includes(
    state,
  )
  if (!simulation || wentWrong || simulation.chain.verdict === 'reverted') return null
  const { verdict, steps, approximate, note, funds } = simulation.chain
  const changes = netChanges(steps)
  return (
    <section aria-label="Simulation" className="space-y-1.5 rounded-lg bg-canvas p-3">
      <h4 className="eyebrow flex items-center justify-between">
        {verdict === 'passed'
          ? 'Your balance, simulated on the chain'
          : 'Simulation on the chain: unavailable'}
        {approximate && <Badge tone="warn">Approximate</Badge>}
      </h4>
      {verdict === 'passed' && (
        <ul>
          {changes.map((change) => (
            <Change key={`${change.asset} ${change.tokenId}`} change={change} words={words} />
          ))}
          {changes.length === 0 && !note && <li className="font-medium">No change now</li>}
        </ul>
      )}
      {[
        ...new Set(
          steps.flatMap(({ grants }) => grants.map((grant) => grantSentence(grant, words))),
        ),
      ].map((sentence) => (
        <p key={sentence} className="flex gap-1.5">
          <KeyRound className="mt-0.5 size-3.5 text-muted" /> {sentence}
        </p>
      ))}
      {verdict === 'passed' && funds && (
        <p className="text-muted">Gas costs about {words.roughly('native', funds.gasCost)}</p>
      )}
      {note && <p className="wrap-anywhere text-muted">{note}</p>}
    </section>
  )
}
