import { plural } from '../../base/format.ts'
import { describeIntent } from './describe-intent.ts'
import { type Intent, isApproval, isUnlimited, isWellAbove } from './intent.ts'
import { drawOn } from './roles.ts'
import type { Wording } from './wording.ts'

const isRevocation = (intent: Intent) =>
  intent.kind === 'allow' ? intent.amount === 0n : intent.kind === 'allow-all' && !intent.approved

/** An approval of what an action draws, or the reset to zero that some tokens need before one. */
function onlyPrepares(intent: Intent, index: number, intents: Intent[]): boolean {
  if (intent.kind !== 'allow' || intent.relay || isUnlimited(intent.amount)) return false
  const { token, spender, amount } = intent
  if (amount === 0n) {
    const next = intents[index + 1]
    return next?.kind === 'allow' && next.token === token && next.spender === spender
  }
  const drawn = intents.reduce((total, action) => total + drawOn(intent, action), 0n)
  return drawn > 0n && !isWellAbove(amount, drawn)
}

/** Handing over an account outweighs any payment, and wrapping is usually a means to something else. */
function weightOf(intent: Intent): number {
  if (intent.kind === 'delegatecall' || intent.kind === 'control') return 4
  if (isApproval(intent)) return isRevocation(intent) ? 0 : 1
  return intent.kind === 'wrap' || intent.kind === 'unwrap' ? 2 : 3
}

function approvalWords(approvals: Intent[], words: Wording): string {
  const [only] = approvals
  if (approvals.length > 1) return `${approvals.length} approvals`
  if (only?.kind !== 'allow') return 'an approval'
  return isUnlimited(only.amount)
    ? `an unlimited approval of ${words.token(only.token)}`
    : `an approval of ${words.amount(only.token, only.amount)}`
}

/** A request in one line: its main action, and then whatever else it does that is no part of that. */
export function headlineOf(intents: Intent[], words: Wording): string | undefined {
  const [main, ...others] = intents
    .filter((intent, index) => !onlyPrepares(intent, index, intents))
    .sort((a, b) => weightOf(b) - weightOf(a))
  if (!main) return undefined
  const approvals = isApproval(main) ? [] : others.filter((other) => weightOf(other) === 1)
  const more = others.length - approvals.length
  return [
    describeIntent(main, words),
    approvals.length > 0 && `with ${approvalWords(approvals, words)}`,
    more > 0 && `and ${plural(more, 'more action')}`,
  ]
    .filter(Boolean)
    .join(', ')
}
