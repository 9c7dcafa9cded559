import { unnamedCoin } from '../../base/known-chains.ts'
import { sum } from '../../base/sum.ts'
import { type Arrival, isOpaque } from '../../evm/decode/intent.ts'
import { type Leg, rolesOf } from '../../evm/decode/roles.ts'
import { describedAmounts } from '../../evm/descriptors/description.ts'
import { changesFrom } from './effects.ts'
import { plainSymbol, sizeOf } from './read-label.ts'
import type { DecodedStep, RiskContext } from './rule.ts'

/** All of one asset that a step pays, gets or allows. An `aside` can bear a label out, but never belie it. */
export interface Flow extends Leg {
  source: 'bytes' | 'simulation' | 'descriptor' | 'aside'
  side: 'pays' | 'gets' | 'allows'
  /** As `plainSymbol` spells it. Absent where the token could not be read. */
  symbol: string | undefined
  isExact: boolean
  size: bigint
  /** The other sizes that a label may give for it: its parts, and what is left after fees. */
  parts: bigint[]
}

export function flowsOf({ intents }: DecodedStep, position: number, context: RiskContext): Flow[] {
  const face = context.simulation?.chain.nativeFace
  const roles = intents.map(rolesOf)
  const fees = roles.flatMap(({ fees = [] }) => fees)
  const changes = changesFrom(position, context)[0]?.filter((one) => one.tokenId === undefined)

  function flows(source: Flow['source'], side: Flow['side'], all: (Leg & Arrival)[] = []) {
    // Where the native coin is also a token, it goes by that token's name.
    const legs = all.map((leg) =>
      face && leg.asset === 'native'
        ? { ...leg, asset: face.token, amount: leg.amount / face.scale }
        : leg,
    )
    return [...new Set(legs.map(({ asset }) => asset))].map((asset): Flow => {
      const own = legs.filter((leg) => leg.asset === asset)
      const { symbol = unnamedCoin, decimals } = own[0]?.units ?? context.words.units(asset)
      const amounts = own.map((leg) => leg.amount).sort((a, b) => Number(b - a))
      // Allowances do not add up, so the largest counts.
      const amount = sum(side === 'allows' ? amounts.slice(0, 1) : amounts)
      const fee = sum(fees.map((one) => (one.asset === asset && one.amount) || 0n))
      const isBound = own.some((leg) => leg.isBound)
      return {
        ...{ source, side, asset, amount, isBound, size: sizeOf(amount, decimals) },
        symbol: symbol === unnamedCoin || decimals === undefined ? undefined : plainSymbol(symbol),
        isExact: source === 'bytes' && !isBound && !intents.some(isOpaque),
        parts: [...amounts, amount - fee].map((part) => sizeOf(part, decimals)),
      }
    })
  }
  // biome-ignore format: a table
  return [
    flows('bytes', 'pays', roles.flatMap(({ pays }) => pays)),
    flows('bytes', 'gets', roles.flatMap(({ receives }) => receives)),
    flows('bytes', 'allows', roles.flatMap(({ allows }) => allows ?? [])),
    flows('simulation', 'pays', changes?.filter(({ direction }) => direction === 'out')),
    flows('simulation', 'gets', changes?.filter(({ direction }) => direction === 'in')),
    flows('descriptor', 'allows', intents.flatMap(({ described }) => (described ? describedAmounts(described) : [])).filter(({ isBound }) => !isBound)),
    // What a bridge delivers, and the token behind a vault's shares or a whole position.
    flows('aside', 'gets', roles.flatMap(({ arrives, pays: [paid] }) => (arrives?.units && paid ? { ...paid, ...arrives, isBound: true } : []))),
    flows('aside', 'allows', intents.flatMap((one) => ((one.kind === 'vault' || one.kind === 'lend') && one.asset ? { asset: one.asset, amount: 0n } : []))),
  ].flat()
}
