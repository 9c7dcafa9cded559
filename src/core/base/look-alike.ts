/** Where two addresses differ, as places in their text. Letter case does not count. */
export function differences(a: string, b: string): number[] {
  const [one, other] = [a.toLowerCase(), b.toLowerCase()]
  const places: number[] = []
  // Each payee is held against the whole journal, so this makes no list of digits.
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) places.push(at)
  return places
}

/**
 * Whether one address could be taken for another: a thief matches both ends, and a slip changes a
 * few digits. A shared start alone is not enough, because honest contracts choose theirs, and
 * most often choose zeros.
 */
export function looksAlike(a: string, b: string): boolean {
  if (a.length !== b.length) return false
  const places = differences(a, b)
  const [first, last] = [places[0], places.at(-1)]
  if (first === undefined || last === undefined) return false
  const [start, end] = [first - '0x'.length, a.length - 1 - last]
  const zeros = Math.min(start, a.slice(2).search(/[^0]|$/))
  return places.length <= 4 || (start >= 4 && end >= 4) || (end >= 3 && start - zeros + end >= 7)
}
