import { caution, serious } from './rule.ts'

/** In hundredths of a percent, rounded up. Anything is the whole of nothing. */
export function shareOf(part: bigint, whole: bigint): bigint {
  const size = whole < 0n ? -whole : whole
  return size === 0n ? 10_000n : (part * 10_000n + size - 1n) / size
}

/** A loss of over 3% is a caution, and one of over 10% a serious risk. */
export function byShare(share: bigint, text: string) {
  return share > 1000n ? serious(text) : share > 300n && caution(text)
}
