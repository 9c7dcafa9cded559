import type { Intent } from '../../evm/decode/intent.ts'
import { asSimulated, type Leg, rolesOf } from '../../evm/decode/roles.ts'
import type { Asset, BalanceChange } from '../../thread/chain-simulation.ts'
import { isFarBelow } from './read-label.ts'
import { type Concern, type RiskContext, serious, theSimulation, wholeRequest } from './rule.ts'

/** The simulated changes of each step from one on. Empty unless the whole batch ran. */
export function changesFrom(position: number, { simulation }: RiskContext): BalanceChange[][] {
  if (simulation?.chain.verdict !== 'passed') return []
  return simulation.chain.steps.slice(position).map(({ changes }) => changes)
}

/** The others also give up something that their bytes do not count, such as a pool's shares. */
function statesItsCost(intent: Intent): boolean {
  if (intent.safe || intent.relay) return false
  if (intent.kind === 'vault') return intent.action === 'deposit' && !!intent.asset
  if (intent.kind === 'lend')
    return intent.action === 'supply' && intent.amount !== 'all' && !intent.inShares
  return /^(send|allow.*|wrap|unwrap|swap|stake|bridge)$/.test(intent.kind)
}

/** A contract need not do what its function's name and arguments say. */
export const effectsDisagree = wholeRequest(theSimulation, (context) =>
  context.steps.flatMap(({ intents, index: step }, position): Concern[] => {
    const { words, from, simulation } = context
    const [changes = []] = changesFrom(position, context)
    const taken = changes.filter(({ direction }) => direction === 'out')
    if (taken.length === 0) return []
    // A vault's call names no least return, so only the simulation can show that there is none.
    const isOwed = intents.some((one) => one.kind === 'vault' && one.to === from && !one.safe)
    if (isOwed && taken.length === changes.length && !simulation?.chain.approximate) {
      const paid = taken.map(({ asset, amount }) => words.roughly(asset, amount)).join(' and ')
      const text = `In the simulation, the vault takes ${paid}, and nothing comes back.`
      return [{ ...serious(text), step }]
    }
    if (!intents.every(statesItsCost)) return []

    const face = simulation?.chain.nativeFace
    const totalOf = (legs: Leg[], asset: Asset) =>
      legs.reduce((total, leg) => total + (leg.asset === asset ? leg.amount : 0n), 0n)
    const roles = intents.map(rolesOf)
    const fees = roles.flatMap(({ fees = [] }) =>
      fees.flatMap(({ asset, amount }) => (asset && amount ? { asset, amount } : [])),
    )
    const paid = [...roles.flatMap(({ pays }) => pays), ...fees].map((leg) =>
      asSimulated(leg, face),
    )
    const overdrawn = taken.flatMap(({ asset, amount, tokenId }) => {
      const stated = totalOf(paid, asset)
      // A token that counts in shares rounds by a unit or two.
      if (amount * 100n <= stated * 101n + 200n && tokenId === undefined) return []
      const claim =
        stated === 0n ? `spends no ${words.token(asset)}` : `spends ${words.amount(asset, stated)}`
      const truth =
        tokenId === undefined
          ? words.roughly(asset, amount)
          : `#${tokenId} of ${words.token(asset)}`
      const text = `The call says that it ${claim}. In the simulation, it takes ${truth}.`
      return { ...serious(text), step, subject: asset }
    })
    // The approximate run can miss a token that comes in.
    if (simulation?.chain.approximate) return overdrawn

    const owed = roles
      .flatMap(({ receives, recipient = from }) => (recipient === from ? receives : []))
      .map((leg) => asSimulated(leg, face))
    const short = owed.flatMap(({ asset }) => {
      const got = changes.find((one) => one.asset === asset && one.direction === 'in')?.amount ?? 0n
      const promised = totalOf(owed, asset)
      if (totalOf(paid, asset) > 0n || !isFarBelow(got, promised)) return []
      const truth = got === 0n ? 'none comes back' : `you get only ${words.roughly(asset, got)}`
      const text = `The call asks for ${words.roughly(asset, promised)}. In the simulation, ${truth}.`
      return { ...serious(text), step, subject: asset }
    })
    return [...overdrawn, ...short]
  }),
)
