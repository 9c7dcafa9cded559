/** A name, an amount, an id or a time, with the marks inside it. */
const word = /\w+(?:(?:[-.…]|\.{3}|(?<=\d):(?=\d))\w+)*/g

export const wordsIn = (text: string): string[] => text.match(word) ?? []
export const mapWords = (text: string, change: (word: string) => string) =>
  text.replace(word, change)

export const isHex = (text: string) => /^0x[\da-f]*$/i.test(text)
export const foldHex = (text: string) => (isHex(text) ? text.toLowerCase() : text)

/** Unlike a word of prose or a small count, it does not turn up twice by chance. */
export const isFigure = (text: string) => text.length >= 3 && /[\d.]/.test(text)

/** Each word of a taped text with the live one in its place. Of a reworded text, only the figures. */
export function pairWords(taped: string, live: string): [string, string | undefined][] {
  let [before, after] = [wordsIn(taped), wordsIn(live)]
  if (before.length !== after.length)
    [before, after] = [before.filter(isFigure), after.filter(isFigure)]
  const kept = new Set(after)
  const isAligned = before.length === after.length
  return before.map((each, at) => [each, isAligned ? after[at] : kept.has(each) ? each : undefined])
}
