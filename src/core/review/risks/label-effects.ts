import type { Wording } from '../../evm/decode/wording.ts'
import type { BalanceChange } from '../../thread/chain-simulation.ts'
import {
  claimsAbout,
  isFormOf,
  isLessThanClaimed,
  isMoreThanClaimed,
  type Label,
  plainSymbol,
} from './read-label.ts'

/** What the simulated changes of a step show to be false in its label, as the end of a sentence. */
export function contradiction(
  label: Label,
  changes: BalanceChange[],
  words: Wording,
): string | undefined {
  const moved = changes.flatMap((change) => {
    const { symbol, decimals } = words.units(change.asset)
    if (change.tokenId !== undefined || !symbol || decimals === undefined) return []
    return { ...change, symbol, decimals, claims: claimsAbout(label, symbol) }
  })
  for (const { asset, direction, amount, decimals, claims } of moved) {
    const size = words.roughly(asset, amount)
    if (direction === 'out' && isMoreThanClaimed(claims, amount, decimals))
      return `it takes ${size}`
    // The native coin also comes back as change, from a payment that was rounded up.
    const isChange = asset === 'native' && label.promised === undefined && moved.length > 1
    if (direction === 'in' && !isChange && isLessThanClaimed(claims, amount, decimals))
      return `you get only ${size}`
  }

  const tickers = label.claims.filter((claim) => claim.isTicker)
  // "Buy 1 WETH" and "Withdraw 5 USDC" leave open what is given for it.
  const namesOnlyOutput = tickers.every(
    (claim) =>
      claim.isOutput ||
      moved.some(({ direction, symbol }) => direction === 'in' && isFormOf(symbol, claim.symbol)),
  )
  const taken = moved.filter(({ direction }) => direction === 'out')
  const unnamed = taken.find(
    ({ asset, symbol }) =>
      // Beside a token, the native coin pays a bridge's or a keeper's fee.
      (asset !== 'native' || (taken.length === 1 && !label.isDeferred)) &&
      !label.words.has(plainSymbol(symbol)) &&
      !tickers.some((claim) => isFormOf(symbol, claim.symbol)),
  )
  return unnamed && !namesOnlyOutput
    ? `it takes ${words.roughly(unnamed.asset, unnamed.amount)}`
    : undefined
}

/** What the label says will come back and does not, for changes that are known to be complete. */
export function missingReturn(
  label: Label,
  changes: BalanceChange[],
  words: Wording,
): string | undefined {
  const paid = changes.find(({ direction }) => direction === 'out')
  if (!paid || label.isDeferred || label.addresses.length > 0) return undefined
  const arrived = changes.flatMap(({ asset, direction }) =>
    direction === 'in' ? [words.units(asset).symbol] : [],
  )
  if (label.promisesIncome && arrived.length === 0 && paid.tokenId === undefined)
    return `it takes ${words.roughly(paid.asset, paid.amount)}, and nothing comes back`
  const { promised } = label
  return promised && arrived.every((symbol) => symbol && !isFormOf(symbol, plainSymbol(promised)))
    ? `no ${promised} comes back`
    : undefined
}
