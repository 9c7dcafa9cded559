import { type Address, zeroAddress } from 'viem'
import { permit2 } from '../decode/contract-facts.ts'
import { amountsOf, type Intent, isOpaque, isUnlimited } from '../decode/intent.ts'
import type { Grant } from '../simulate/chain-simulation.ts'
import { type Concern, type RiskContext, type Rule, serious, unchecked } from './rule.ts'

interface Approval extends Grant {
  step: number
  /** Granted by a signature, or through Permit2, so no simulation sees how much of it is used. */
  isPermit: boolean
}

function grantOf(intent: Intent): Grant | undefined {
  if (intent.kind === 'allow' && intent.amount > 0n) return { ...intent, kind: 'allowance' }
  if (intent.kind === 'allow-all' && intent.approved) return { ...intent, kind: 'operator' }
  if (intent.kind === 'allow-nft' && intent.spender !== zeroAddress)
    return { ...intent, kind: 'token' }
  return undefined
}

/** What the calldata grants, and what the simulation saw granted inside calls that we cannot read. */
export function approvalsOf({ steps, simulation }: RiskContext): Approval[] {
  return steps.flatMap(({ index: step, intents }, position) => {
    const seen = simulation?.chain.steps[position]?.grants ?? []
    const isSame = (a: Grant, b: Grant) => a.token === b.token && a.spender === b.spender
    const decoded = intents.flatMap((intent) => {
      const grant = grantOf(intent)
      if (!grant) return []
      const remaining = seen.find((other) => isSame(grant, other))?.remaining
      return { ...grant, remaining, step, isPermit: 'via' in intent }
    })
    const hidden = seen.filter((grant) => !decoded.some((other) => isSame(grant, other)))
    return [...decoded, ...hidden.map((grant) => ({ ...grant, step, isPermit: false }))]
  })
}

function eachApproval(judge: (approval: Approval, context: RiskContext) => Concern | false): Rule {
  return (context) =>
    approvalsOf(context).flatMap((approval) => {
      const concern = judge(approval, context)
      return concern
        ? { ...concern, step: approval.step, subject: approval.token + approval.spender }
        : []
    })
}

export const unlimitedApproval = eachApproval(
  ({ kind, token, spender, amount = 0n }, { words }) => {
    const who = words.party(spender)
    if (kind === 'operator') {
      return serious(
        `This lets ${who} take every item of ${words.token(token)} that you own, now or later, without asking again.`,
      )
    }
    return (
      kind === 'allowance' &&
      isUnlimited(amount) &&
      serious(
        `This approval has no limit. It lets ${who} take all your ${words.token(token)}, now or later, without asking again.`,
      )
    )
  },
)

/** What later steps hand to a spender, going by their calldata. Nothing if one cannot be read. */
function decodedSpend({ steps }: RiskContext, approval: Approval): bigint | undefined {
  const later = steps
    .filter(({ index }) => index >= approval.step)
    .flatMap(({ intents }) => intents)
  const takes = (intent: Intent) =>
    approval.spender === permit2 || Object.values(intent).includes(approval.spender as Address)
  if (
    later.some(
      (intent) => isOpaque(intent) || (intent.kind === 'vault' && intent.action === 'mint'),
    )
  )
    return undefined
  return later
    .filter((intent) => ['swap', 'vault', 'liquidity'].includes(intent.kind) && takes(intent))
    .flatMap((intent) => amountsOf(intent).slice(0, intent.kind === 'swap' ? 1 : undefined))
    .reduce((total, { asset, amount }) => (asset === approval.token ? total + amount : total), 0n)
}

export const excessiveApproval = eachApproval((approval, context) => {
  const { kind, token, spender, amount, remaining, isPermit } = approval
  if (kind !== 'allowance' || isPermit || !amount || isUnlimited(amount)) return false
  const { words, simulation } = context
  const isMeasured = remaining !== undefined && simulation?.chain.verdict === 'passed'
  const spent = isMeasured
    ? remaining < amount
      ? amount - remaining
      : 0n
    : decodedSpend(context, approval)
  if (spent === undefined)
    return !!simulation && unchecked('Whether the approval is larger than this request needs.')
  const use = spent === 0n ? 'none of it' : `only ${words.amount(token, spent)}`
  // Half as much again leaves room for slippage.
  return (
    2n * amount > 3n * spent &&
    serious(
      `This lets ${words.party(spender)} take ${words.amount(token, amount)}, but the request uses ${use}. The rest can be taken later.`,
    )
  )
})

export const spenderWithoutCode = eachApproval(({ spender }, { words }) => {
  const code = words.facts[spender]?.code
  if (!code) return unchecked(`Whether ${words.party(spender)} is a contract.`)
  return (
    code !== 'contract' &&
    serious(
      `The spender, ${words.party(spender)}, is a person's account and not a contract. Approving a person is how most wallet thefts begin.`,
    )
  )
})
