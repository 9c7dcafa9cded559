export interface Block {
  /** Where it starts in the whole text. */
  at: number
  text: string
  /** Too costly to parse, so it shows as it was written. */
  isPlain: boolean
}

const longestText = 100_000
const mostBlocks = 1000
const mostCodeLines = 10_000
/** For one block. The parser's time grows with the square of each of these. */
const limits = {
  length: 30_000,
  lines: 600,
  cells: 3000,
  marks: 1200,
  nesting: 40,
  containers: 1000,
}
/** How many blocks at those limits a reply may hold. An ordinary block costs a thousandth of one. */
const budget = 1.5
const negligible = 0.003

const fenceOpener = /^(?:`{3,}(?=[^`]*$)|~{3,})/
const listItem = /^(?:[-+*]|\d{1,9}[.)])\s/
const definition = /^ {0,3}\[[^\]\n]{1,200}\]:/m

const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0

/** The time that a block takes to parse, where 1 is that of a block at a limit. */
function costOf(text: string): number {
  if (text.length > limits.length) return Infinity
  const lines = text.split(/\r\n?|\n/)
  const depths = lines.map((line) =>
    count(/^[\s>*+\-\d.)]*/.exec(line)?.[0] ?? '', />|[-+*.)]\s|\t| {2}/g),
  )
  const addresses = text.match(/(?:www\.|:\/\/)\S*/gi)?.join(' ') ?? ''
  const shares = [
    text.length / limits.length,
    lines.length / limits.lines,
    // A table's short rows are filled out to its widest.
    (Math.max(...lines.map((line) => count(line, /\|/g))) * lines.length) / limits.cells,
    (count(text, /[*_~[\]<`@]/g) + count(addresses, /[!"'),.:;?&]/g)) / limits.marks,
    Math.max(...depths) / limits.nesting,
    depths.reduce((sum, depth) => sum + depth, 0) / limits.containers,
  ]
  return Math.max(...shares) ** 2
}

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
  // A reference or a footnote needs its definition in the same block.
  if (definition.test(text) && costOf(whole) <= 1) return [{ at: 0, text, isPlain: false }]

  const blocks: Block[] = []
  let start = 0
  let spent = 0
  let fence: string | undefined
  let isInList = false
  let followsBlank = false

  function cut(end: number) {
    const block = text.slice(start, end)
    const cost = fence ? (count(block, /\r\n?|\n/g) / mostCodeLines) ** 2 : costOf(block)
    const isPlain = cost > 1 || (spent + cost > budget && cost > negligible)
    if (!isPlain) spent += cost
    if (block.trim()) blocks.push({ at: start, text: block, isPlain })
    start = end
    fence = undefined
    isInList = false
  }

  for (const { 0: line, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    if (blocks.length >= mostBlocks) break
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
  if (blocks.length < mostBlocks) cut(text.length)
  if (start < whole.length) blocks.push({ at: start, text: whole.slice(start), isPlain: true })
  return blocks
}
