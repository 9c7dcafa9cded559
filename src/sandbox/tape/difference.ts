const mostLines = 12
const width = 160

function sharedStart(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let count = 0
  while (count < a.length && a[count] === b[count]) count++
  return count
}

/** The lines that only one side has. A long line is cut to where it parts from its counterpart. */
export function difference(taped: string, live: string): string {
  const [before, after] = [taped.split('\n'), live.split('\n')]
  const only = (lines: string[], others: Set<string>) => lines.filter((line) => !others.has(line))
  let [gone, come] = [only(before, new Set(after)), only(after, new Set(before))]
  if (gone.length + come.length === 0) {
    // Lines were only moved or repeated.
    const start = sharedStart(before, after)
    gone = before.slice(start)
    come = after.slice(start)
  }
  function show(sign: string, lines: string[], counterparts: string[]) {
    const shown = lines.slice(0, mostLines).map((line, index) => {
      const parting = line.length > width ? sharedStart(line, counterparts[index] ?? '') : 0
      const from = Math.max(0, parting - width / 4)
      const [opening, ending] = [from > 0 ? '…' : '', line.length > from + width ? '…' : '']
      return `${sign} ${opening}${line.slice(from, from + width)}${ending}`
    })
    const more = lines.length - shown.length
    return more > 0 ? [...shown, `${sign} … and ${more} more`] : shown
  }
  return [...show('-', taped ? gone : [], come), ...show('+', live ? come : [], gone)].join('\n')
}
