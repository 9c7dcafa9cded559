import type { Wording } from '../evm/decode/wording.ts'
import { type ChainSimulation, netChanges, signedAmount } from '../thread/chain-simulation.ts'

/** A busy pool moves a little in every block. A result counts as worse past one part in this many. */
const driftAllowance = 1000n

function worsening(
  before: ChainSimulation['steps'],
  after: ChainSimulation['steps'],
  words: Wording,
) {
  const totals = (steps: typeof before) =>
    new Map(netChanges(steps).map((change) => [`${change.asset} ${change.tokenId}`, change]))
  const [expected, found] = [totals(before), totals(after)]
  for (const [key, { asset }] of [...expected, ...found]) {
    const [was = 0n, now = 0n] = [expected, found].map((changes) => {
      const change = changes.get(key)
      return change ? signedAmount(change) : 0n
    })
    if ((was - now) * driftAllowance <= (was < 0n ? -was : was)) continue
    return now < 0n
      ? `You would now pay ${words.roughly(asset, -now)}, which is more than you reviewed.`
      : `You would now get ${words.roughly(asset, now)} in place of ${words.roughly(asset, was)}.`
  }
  return undefined
}

function newGrant(
  before: ChainSimulation['steps'],
  after: ChainSimulation['steps'],
  words: Wording,
) {
  const reviewed = before.flatMap(({ grants }) => grants)
  const added = after
    .flatMap(({ grants }) => grants)
    .find(
      ({ token, spender }) =>
        !reviewed.some((old) => old.token === token && old.spender === spender),
    )
  return (
    added &&
    `It would now also let ${words.party(added.spender)} take your ${words.token(added.token)}.`
  )
}

/** How a second run of the steps is worse than the first, which began `landed` steps earlier. */
export function changeForTheWorse(
  before: ChainSimulation | undefined,
  after: ChainSimulation | undefined,
  landed: number,
  words: Wording,
) {
  if (before?.verdict !== 'passed') return undefined
  if (after?.verdict !== 'passed') return 'It could not be simulated on the chain again.'
  return (
    worsening(before.steps.slice(landed), after.steps, words) ??
    newGrant(before.steps, after.steps, words)
  )
}
