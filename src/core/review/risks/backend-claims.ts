import { addressSchema } from '../../base/address.ts'
import { isUnlimited } from '../../evm/decode/intent.ts'
import {
  type Asset,
  type ChainSimulation,
  netChanges,
  signedAmount,
} from '../../thread/chain-simulation.ts'
import type { BackendForecast } from '../../thread/request.ts'
import { approvalsOf } from './approvals.ts'
import { type Concern, caution, type RiskContext, serious, wholeRequest } from './rule.ts'

const isAddress = (text: string, address: string) => text.toLowerCase() === address.toLowerCase()

/** The review's net change for each token of the account. Nothing if a row cannot be placed. */
function claimedChanges(
  { balanceChanges }: BackendForecast,
  from: string,
  { nativeFace }: ChainSimulation,
) {
  const totals = new Map<Asset, bigint>()
  for (const { account, asset: named, direction, amount, tokenId } of balanceChanges) {
    if ((account && !isAddress(account, from)) || tokenId !== undefined) continue
    const asset = named === 'native' ? named : addressSchema.safeParse(named).data
    if (!asset || !direction) return undefined
    totals.set(asset, (totals.get(asset) ?? 0n) + signedAmount({ direction, amount }))
  }
  const asToken = nativeFace && totals.get(nativeFace.token)
  if (nativeFace && asToken) {
    // One movement, which a backend may list under either name or both.
    totals.delete(nativeFace.token)
    if (!totals.has('native')) totals.set('native', asToken * nativeFace.scale)
  }
  return totals
}

const claimsChanges = ({ simulation, review }: RiskContext) =>
  !!simulation && simulation.chain.verdict !== 'reverted' && !!review?.balanceChanges.length

/** The review's changes, where the chain's own run can be held against them. */
function comparableClaims({ simulation, review, from }: RiskContext) {
  if (!review?.balanceChanges.length || simulation?.chain.verdict !== 'passed') return undefined
  const { chain } = simulation
  const sawChanges = chain.steps.some(({ changes }) => changes.length > 0 || !chain.approximate)
  return sawChanges ? claimedChanges(review, from, chain) : undefined
}

function balanceConcerns(context: RiskContext): Concern[] {
  const { simulation, words } = context
  const claimed = comparableClaims(context)
  if (!simulation || !claimed) return []
  const found = new Map(
    netChanges(simulation.chain.steps)
      .filter(({ tokenId }) => tokenId === undefined)
      .map((change) => [change.asset, signedAmount(change)]),
  )
  return [...new Set([...claimed.keys(), ...found.keys()])].flatMap((asset) => {
    const [said, actual] = [claimed.get(asset) ?? 0n, found.get(asset) ?? 0n]
    const size = (amount: bigint) => (amount < 0n ? -amount : amount)
    // Prices move between the backend's run and ours.
    if (size(said - actual) * 100n <= size(said)) return []
    const effect = (amount: bigint) =>
      amount === 0n
        ? `get no ${words.token(asset)}`
        : `${amount > 0n ? 'get' : 'pay'} ${words.roughly(asset, size(amount))}`
    const claim =
      said === 0n ? `does not mention ${words.token(asset)}` : `says that you ${effect(said)}`
    const truth = actual === 0n && said < 0n ? 'pay none' : effect(actual)
    const level = actual < said ? serious : caution
    return { ...level(`The backend ${claim}. On the chain you would ${truth}.`), subject: asset }
  })
}

function approvalConcerns(context: RiskContext): Concern[] {
  const { review, words } = context
  if (!review?.approvals.length) return []
  return approvalsOf(context).flatMap(({ token, spender, amount, kind, step, isPermit, safe }) => {
    if (kind !== 'allowance' || amount === undefined || isPermit || safe) return []
    const rows = review.approvals.filter((row) => isAddress(row.spender, spender))
    const isTold = rows.some(
      (row) =>
        (isUnlimited(amount) && row.unlimited) ||
        (row.amount === undefined ? !isUnlimited(amount) : row.amount >= amount),
    )
    if (isTold) return []
    const said = rows[0]?.amount
    const claim =
      said === undefined
        ? 'leaves out this approval'
        : `shows this approval as ${words.amount(token, said)}`
    const truth = isUnlimited(amount)
      ? 'It has no limit'
      : `It is for ${words.amount(token, amount)}`
    return { ...serious(`The backend ${claim}. ${truth}.`), step, subject: token + spender }
  })
}

export const backendDisagrees = wholeRequest(
  (context) =>
    claimsChanges(context) &&
    !comparableClaims(context) &&
    "Whether the backend's balance changes are true.",
  (context) => {
    const { simulation, review } = context
    const claimsPass = review?.status === 'passed' || simulation?.backend.verdict === 'passed'
    const falsePass = claimsPass && simulation?.chain.verdict === 'reverted'
    return [
      ...(falsePass
        ? [
            {
              ...serious('The backend says that this would succeed. On the chain it fails.'),
              subject: 'verdict',
            },
          ]
        : []),
      ...balanceConcerns(context),
      ...approvalConcerns(context),
    ]
  },
)
