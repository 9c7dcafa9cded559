import { type Node, type ParseError, parseTree, visit } from 'jsonc-parser'
import { maxSourceBytes } from '../base/decode-file.ts'
import { parseJson } from '../base/json.ts'
import { explainFault, type Parsed, positionAt } from '../manifests/findings.ts'
import { locateIn, syntaxFault } from '../manifests/parse-located-json.ts'

const maxDepth = 64

const refusal = (message: string, position = {}): Parsed => ({
  fault: { level: 'error', message, ...position },
})

/** The offset at which the text first nests too deeply, found without building anything. */
function tooDeepAt(text: string): number | undefined {
  let depth = 0
  let found: number | undefined
  const enter = (offset: number) => {
    if (++depth <= maxDepth) return
    found = offset
    throw new RangeError()
  }
  const leave = () => void depth--
  try {
    visit(text, {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
    })
  } catch {
    // Thrown above, to stop the walk.
  }
  return found
}

class RepeatedKey extends Error {
  offset = 0
}

/** The library's own reading would round large integers, and let a repeated key drop a check. */
function readNode(node: Node, text: string): unknown {
  if (node.type === 'number') return parseJson(text.slice(node.offset, node.offset + node.length))
  if (node.type === 'array') return node.children?.map((child) => readNode(child, text))
  if (node.type !== 'object') return node.value
  const fields = new Map<string, unknown>()
  for (const { children: [key, value] = [], offset } of node.children ?? []) {
    if (fields.has(key?.value)) throw Object.assign(new RepeatedKey(key?.value), { offset })
    fields.set(key?.value, value && readNode(value, text))
  }
  return Object.fromEntries(fields)
}

/** JSON that may have a byte order mark, any line ending, comments and trailing commas. */
export function readJourneyText(saved: string): Parsed {
  if (saved.length > maxSourceBytes || new Blob([saved]).size > maxSourceBytes) {
    return refusal('This is over 1 MB, which is more than a journey can be.')
  }
  const text = saved.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n')
  const deepAt = tooDeepAt(text)
  if (deepAt !== undefined)
    return refusal(`This is nested more than ${maxDepth} levels deep.`, positionAt(text, deepAt))
  // A prompt with its accents lost would run, and would not be the prompt that was written.
  const damagedAt = text.indexOf('\ufffd')
  if (damagedAt >= 0)
    return refusal(
      'A character was lost here when the text was converted. Type it again.',
      positionAt(text, damagedAt),
    )
  if (!text.trim()) return refusal('This is empty.')

  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true })
  if (errors[0]) return { fault: explainFault(syntaxFault(errors[0], text), text) }
  try {
    return { data: root && readNode(root, text), locate: locateIn(root, text) }
  } catch (error) {
    if (!(error instanceof RepeatedKey)) throw error
    return refusal(`"${error.message}" is given twice. Keep one.`, positionAt(text, error.offset))
  }
}
