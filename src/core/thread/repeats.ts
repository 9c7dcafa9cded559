import * as z from 'zod/mini'

const shortestRepeat = 100
/** Each level reads the text once more. */
const deepestLevel = 6
const longestText = 100_000_000

/** JSON text with each repeated object or list held once. */
export const foldedTextSchema = z
  .object({ pieces: z.array(z.string()), order: z.array(z.int()) })
  .check(
    z.refine(
      ({ pieces, order }) =>
        order.reduce((sum, index) => sum + (pieces[index]?.length ?? Infinity), 0) <= longestText,
      'It does not unfold into a text',
    ),
  )
type FoldedText = z.infer<typeof foldedTextSchema>

/** Where the objects and lists lie, outermost first. Parsing would respell the text. */
function spansOf(json: string) {
  const spans: { start: number; end: number }[] = []
  const open: number[] = []
  let isInString = false
  for (let at = 0; at < json.length; at++) {
    const letter = json[at]
    if (letter === '\\') at++
    else if (letter === '"') isInString = !isInString
    else if (isInString) continue
    else if (letter === '{' || letter === '[') open.push(at)
    else if (letter === '}' || letter === ']') {
      const start = open.pop() ?? at
      if (open.length < deepestLevel && at - start >= shortestRepeat) {
        spans.push({ start, end: at + 1 })
      }
    }
  }
  return spans.sort((a, b) => a.start - b.start)
}

/** Undefined when nothing repeats. */
export function foldRepeats(json: string): FoldedText | undefined {
  const spans = spansOf(json).map((span) => ({ ...span, text: json.slice(span.start, span.end) }))
  const counts = new Map<string, number>()
  for (const { text } of spans) counts.set(text, (counts.get(text) ?? 0) + 1)

  const indexes = new Map<string, number>()
  const order: number[] = []
  function add(piece: string) {
    const index = indexes.get(piece) ?? indexes.size
    indexes.set(piece, index)
    order.push(index)
  }
  let position = 0
  for (const { start, end, text } of spans) {
    if (start < position || counts.get(text) === 1) continue
    add(json.slice(position, start))
    add(text)
    position = end
  }
  if (position === 0 || json.length > longestText) return undefined
  add(json.slice(position))
  return { pieces: [...indexes.keys()], order }
}

export function unfoldRepeats({ pieces, order }: FoldedText): string {
  return order.reduce((text, index) => text + pieces[index], '')
}
