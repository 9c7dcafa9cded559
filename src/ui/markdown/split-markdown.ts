export interface Block {
  /** Where it starts in the whole text. */
  at: number
  text: string
  /** Too costly to parse, so it shows as it was written. */
  isPlain: boolean
}

const longestText = 100_000
/** The parser's time grows with the square of a block's marks: its punctuation and line ends. */
const mostMarks = { block: 3000, reply: 10_000 }
/** Quotes and lists are parsed by recursion. */
const tooDeep = /^(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t]){40}/m

const fenceOpener = /^(?:`{3,}(?=[^`]*$)|~{3,})/
const listItem = /^(?:[-+*]|\d{1,9}[.)])\s/
const mark = /[!-/:-@[-`{-~\n]|\r(?!\n)/g
const lineEnd = /\r\n?|\n/g

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0

function closes(line: string, fence: string): boolean {
  const marks = /^ {0,3}(`+|~+)[ \t]*[\r\n]*$/.exec(line)?.[1]
  return marks?.startsWith(fence) === true
}

/**
 * Cuts markdown into blocks that read the same when each is parsed alone. A streamed update then
 * parses only the last one, and a block made to be slow costs only its own formatting.
 */
export function splitMarkdown(whole: string): Block[] {
  const text = whole.slice(0, longestText)
  const blocks: Block[] = []
  let start = 0
  let spent = 0
  let fence: string | undefined
  let isInList = false
  let followsBlank = false

  function cut(end: number) {
    const block = text.slice(start, end)
    const marks = count(block, fence ? lineEnd : mark)
    const isSlow = !fence && (marks > mostMarks.block || tooDeep.test(block))
    if (!isSlow) spent += marks
    const isPlain = isSlow || spent > mostMarks.reply
    if (block.trim()) blocks.push({ at: start, text: block, isPlain })
    start = end
    fence = undefined
    isInList = false
  }

  for (const { 0: line, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    if (spent > mostMarks.reply) break
    if (fence) {
      if (closes(line, fence)) cut(index + line.length)
      continue
    }
    const opener = fenceOpener.exec(line)?.[0]
    const goesOn = isInList && listItem.test(line)
    if (opener || (followsBlank && /^\S/.test(line) && !goesOn)) cut(index)
    fence = opener
    isInList ||= listItem.test(line.trimStart())
    followsBlank = line.trim() === ''
  }
  if (spent <= mostMarks.reply) cut(text.length)
  if (start < whole.length) blocks.push({ at: start, text: whole.slice(start), isPlain: true })
  return blocks
}
