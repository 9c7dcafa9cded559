import type { Address } from 'viem'
import * as z from 'zod/mini'
import { type ActionName, actionNames } from './action-names.ts'
import type { Intent } from './intent.ts'
import { type Leg, rolesOf } from './roles.ts'

/** One thing that a request does, as plain data. An absent field is one that the bytes leave open. */
export const actionSchema = z.object({
  action: z.optional(z.enum(actionNames)),
  /** What it pays or approves, or else what it takes out. Amounts are exact, in base units. */
  assets: z.array(z.object({ token: z.optional(z.string()), amount: z.optional(z.string()) })),
  /** Who gets the payment, the output or the approval. */
  recipient: z.optional(z.string()),
})
export type Action = z.infer<typeof actionSchema>

export const undecoded: Action = { assets: [{}] }

/** Absent for a call that no decoder reads, whatever an ABI or a descriptor calls it. */
function nameOf(intent: Intent): ActionName | undefined {
  switch (intent.kind) {
    case 'send':
    case 'send-nft':
      return 'send'
    case 'allow':
    case 'allow-nft':
    case 'allow-all':
      return 'approve'
    case 'swap':
    case 'outcome-order':
      return 'swap'
    case 'vault':
      return intent.action === 'deposit' || intent.action === 'mint' ? 'deposit' : 'withdraw'
    case 'lend':
      return intent.action === 'supply' ? 'deposit' : intent.action
    case 'liquidity':
      return `${intent.action}_liquidity`
    case 'refund':
      return 'fee'
    case 'control':
      return 'change_control'
    case 'log-in':
      return 'log_in'
    case 'bridge':
    case 'stake':
    case 'wrap':
    case 'unwrap':
      return intent.kind
    case 'call':
    case 'unknown':
    case 'sign':
    case 'delegatecall':
      return undefined
  }
}

const exactly = ({ asset, amount, isBound }: Leg) => ({
  token: asset,
  amount: isBound ? undefined : `${amount}`,
})

function assetsOf(intent: Intent): Action['assets'] {
  const { pays, receives, allows, besides } = rolesOf(intent)
  switch (intent.kind) {
    case 'send-nft':
    case 'allow-nft':
    case 'allow-all':
      return [{ token: intent.token }]
    // What is added to an allowance does not say what the allowance becomes.
    case 'allow':
      return allows ? [exactly({ ...allows, isBound: !!intent.adds })] : []
    // An amount in shares, or all that there is, leaves the amount of the asset open.
    case 'vault':
    case 'lend': {
      const leg = [...pays, ...receives].find(({ asset }) => asset === intent.asset)
      return [leg ? exactly(leg) : { token: intent.asset }]
    }
    case 'outcome-order':
      return pays.length > 0 ? pays.map(exactly) : [{}]
    default:
      return [...(pays.length > 0 ? pays : receives), ...(besides?.pays ?? [])].map(exactly)
  }
}

function recipientOf(intent: Intent, account: Address | undefined): string | undefined {
  if (intent.kind === 'control') return intent.party
  if (intent.kind === 'log-in') return intent.account
  if (intent.kind === 'wrap' || intent.kind === 'unwrap') return intent.safe ?? account
  const { recipient, spender } = rolesOf(intent)
  return recipient ?? spender
}

export function actionsOf(intent: Intent, account: Address | undefined): Action[] {
  const action = nameOf(intent)
  // A relay acts on its own funds, and its bytes do not say whether those were the account's.
  if (!action || intent.relay) return [undecoded]
  const fees = (rolesOf(intent).fees ?? []).map(
    ({ to, asset, amount, isCap }): Action => ({
      action: 'fee',
      assets: [{ token: asset, amount: isCap ? undefined : amount?.toString() }],
      recipient: to,
    }),
  )
  // What is not read of a route or a bridge's message may move funds too.
  const mayDoMore = intent.leavesOut && (intent.kind === 'swap' || intent.kind === 'bridge')
  return [
    { action, assets: assetsOf(intent), recipient: recipientOf(intent, account) },
    ...fees,
    ...(mayDoMore ? [undecoded] : []),
  ]
}
