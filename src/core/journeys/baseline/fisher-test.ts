export interface Tally {
  held: number
  /** The runs in which the check was evaluated. */
  judged: number
}

function logChoose(n: number, k: number): number {
  let sum = 0
  for (let step = 1; step <= k; step++) sum += Math.log((n - k + step) / step)
  return sum
}

/** Fisher's exact test, two-sided: how often chance alone would split the passes this unevenly. */
export function fisherTest(a: Tally, b: Tally): number {
  const held = a.held + b.held
  const logWays = (inA: number) => logChoose(a.judged, inA) + logChoose(b.judged, held - inA)
  const [seen, all] = [logWays(a.held), logChoose(a.judged + b.judged, held)]
  let p = 0
  for (let inA = Math.max(0, held - b.judged); inA <= Math.min(a.judged, held); inA++) {
    const ways = logWays(inA)
    // The margin lets splits that are equally likely count, whatever their rounding.
    if (ways <= seen + 1e-9) p += Math.exp(ways - all)
  }
  return Math.min(1, Number(p.toPrecision(9)))
}
