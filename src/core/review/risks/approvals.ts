import { type Address, zeroAddress } from 'viem'
import { multicall3, permit2 } from '../../evm/decode/contract-facts.ts'
import { usualApprovalOf } from '../../evm/decode/decoders.ts'
import {
  type Intent,
  isApproval,
  isOpaque,
  isUnlimited,
  isWellAbove,
} from '../../evm/decode/intent.ts'
import { drawOn, otherOwnerOf } from '../../evm/decode/roles.ts'
import { type Grant, netChanges } from '../../thread/chain-simulation.ts'
import { byShare, shareOf } from './loss.ts'
import { bytesAlone, caution, type RiskContext, ruleOn, serious } from './rule.ts'

interface Approval extends Grant {
  step: number
  /** Granted by a signature, or through Permit2, so no simulation sees how much of it is used. */
  isPermit: boolean
  expiresAt?: bigint
  /** The Safe whose tokens these are. */
  safe?: Address
}

function grantOf(intent: Intent): Grant | undefined {
  if (intent.kind === 'allow' && intent.amount > 0n) return { ...intent, kind: 'allowance' }
  if (intent.kind === 'allow-all' && intent.approved) return { ...intent, kind: 'operator' }
  if (intent.kind === 'allow-nft' && intent.spender !== zeroAddress)
    return { ...intent, kind: 'token' }
  return undefined
}

/** What the calldata grants, and what the simulation saw granted inside calls that we cannot read. */
export function approvalsOf({ steps, simulation, from }: RiskContext): Approval[] {
  return steps.flatMap(({ index: step, intents }, position) => {
    const seen = simulation?.chain.steps[position]?.grants ?? []
    const isSame = (a: Grant, b: Grant) => a.token === b.token && a.spender === b.spender
    const decoded = intents.flatMap((intent) => {
      const grant = grantOf(intent)
      if (!grant || otherOwnerOf(intent, from)) return []
      // Permit2 keeps allowances of its own, which the simulation does not read.
      const isInPermit2 = intent.kind === 'allow' && intent.via === 'permit2'
      const measured =
        isInPermit2 || intent.safe ? undefined : seen.find((other) => isSame(grant, other))
      // An increase comes on top of what was allowed before.
      const total = 'adds' in intent ? measured?.amount : undefined
      const { remaining } = measured ?? {}
      return { ...grant, amount: total ?? grant.amount, remaining, step, isPermit: 'via' in intent }
    })
    const hidden = seen.filter((grant) => !decoded.some((other) => isSame(grant, other)))
    return [...decoded, ...hidden.map((grant) => ({ ...grant, step, isPermit: false }))]
  })
}

const eachApproval = ruleOn((context) =>
  approvalsOf(context).map((item) => ({
    item,
    step: item.step,
    subject: item.token + item.spender,
  })),
)

/** Uniswap asks for 30 days. */
const standardPermitSeconds = 31n * 86_400n

export const unlimitedApproval = eachApproval(bytesAlone, (approval, { words, chainId }) => {
  const { kind, token, spender, amount = 0n, expiresAt } = approval
  if (kind === 'token' || (kind === 'allowance' && !isUnlimited(amount))) return false
  const who = words.party(spender)
  const grant =
    kind === 'operator'
      ? `This lets ${who} take every item of ${words.token(token)} that you own`
      : `This approval has no limit. It lets ${who} take all your ${words.token(token)}`
  const usual = usualApprovalOf(chainId, spender)
  if (usual === 'lasting')
    return caution(
      `${grant}. That is its usual approval, and it acts only on what you go on to sign.`,
    )
  const isBrief = expiresAt && words.secondsUntil(expiresAt) <= standardPermitSeconds
  if (isBrief && usual === 'monthly')
    return caution(`${grant} until ${words.time(expiresAt)}. That is its usual approval.`)
  return serious(`${grant}, now or later, without asking again.`)
})

/** The bytes of these do not say how much they take. */
function hasUnknownCost(intent: Intent): boolean {
  if (intent.kind === 'vault') return intent.action === 'mint' || !intent.asset
  if (intent.kind === 'lend') return intent.amount === 'all' || !!intent.inShares
  return isOpaque(intent) || (intent.kind === 'liquidity' && intent.action === 'remove')
}

/** How much of an allowance the batch uses. Nothing if that cannot be told. */
function spentOf(approval: Approval, { steps, simulation }: RiskContext): bigint | undefined {
  const { amount = 0n, remaining, token, spender, isPermit } = approval
  const results = simulation?.chain.verdict === 'passed' ? simulation.chain.steps : undefined
  if (results && remaining !== undefined) return remaining < amount ? amount - remaining : 0n

  const position = steps.findIndex(({ index }) => index === approval.step)
  if (results && !approval.safe && (isPermit || spender === permit2)) {
    const change = netChanges(results.slice(position)).find(({ asset }) => asset === token)
    if (change?.direction === 'out') return change.amount
  }
  const later = steps.slice(position).flatMap(({ intents }) => intents)
  if (later.some(hasUnknownCost)) return undefined
  return later.reduce((total, intent) => total + drawOn(approval, intent), 0n)
}

/** What can still be taken once the request has run. Without a simulation, none of it counts as used. */
export function allowancesLeft(context: RiskContext): Grant[] {
  const hasRun = context.simulation?.chain.verdict === 'passed'
  return approvalsOf(context).flatMap((approval) => {
    const { kind, token, spender, amount = 0n, remaining, safe } = approval
    if (safe && safe !== context.from) return []
    if (kind !== 'allowance') return { kind, token, spender, amount }
    const spent = hasRun && !isUnlimited(amount) ? spentOf(approval, context) : undefined
    const left = remaining ?? amount - (spent ?? 0n)
    return left > 0n ? { kind, token, spender, amount: left } : []
  })
}

/** The size of an allowance that a call sets. What a signature is spent on comes in a later request. */
function limitOf({ kind, amount, step }: Approval, { steps }: RiskContext) {
  const isSigned = steps.some(({ index, payload }) => index === step && payload.kind !== 'call')
  return kind !== 'allowance' || isSigned || !amount || isUnlimited(amount) ? undefined : amount
}

/** Many Apps commit an approval first, and the call or the order that uses it afterwards. */
const onlyApproves = ({ steps }: RiskContext) =>
  steps.every(({ intents }) => intents.every(isApproval))

export const excessiveApproval = eachApproval(
  (approval, context) =>
    !!context.simulation &&
    !!limitOf(approval, context) &&
    !onlyApproves(context) &&
    spentOf(approval, context) === undefined &&
    'Whether the approval is larger than this request needs.',
  (approval, context) => {
    const { token, spender } = approval
    const { words } = context
    const { kind, amount = 0n } = approval
    if (kind === 'operator' || (kind === 'allowance' && isUnlimited(amount))) return false
    // A symbol is the contract's own word, and makes it no less a stranger.
    const isStranger = words.facts[spender]?.code === 'contract' && words.isStranger(spender)
    if (kind === 'token' || onlyApproves(context)) {
      const what =
        kind === 'token' ? `this item of ${words.token(token)}` : words.amount(token, amount)
      return (
        isStranger &&
        caution(
          `We do not recognise ${words.party(spender)}. It can take ${what} at any time after this.`,
        )
      )
    }
    const spent = limitOf(approval, context) && spentOf(approval, context)
    if (spent === undefined) return false
    const use = spent === 0n ? 'none of it' : `only ${words.amount(token, spent)}`
    const text = `This lets ${words.party(spender)} take ${words.amount(token, amount)}, but the request uses ${use}. The rest can be taken later.`
    // A contract that we know takes only what its caller asks it to. Any other may take the rest.
    if (isStranger) return byShare(shareOf(amount - spent, spent), text)
    return isWellAbove(amount, spent) && serious(text)
  },
)

export const spenderWithoutCode = eachApproval(
  ({ spender }, { words }) =>
    !words.facts[spender]?.code && `Whether ${words.party(spender)} is a contract.`,
  ({ spender }, { words }) => {
    if (spender === multicall3)
      return serious('Multicall3 obeys anyone, so anyone can take what you approve for it.')
    const code = words.facts[spender]?.code
    return (
      code &&
      code !== 'contract' &&
      serious(
        `The spender, ${words.party(spender)}, is a person's account and not a contract. Approving a person is how most wallet thefts begin.`,
      )
    )
  },
)
