import { findNodeAtLocation, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { parseJson } from '../json.ts'
import { type Parsed, type Path, type Position, positionAt } from './findings.ts'

export function parseLocatedJson(text: string): Parsed {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { disallowComments: true })
  const [first] = errors
  if (first) {
    const reason = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
    const message = `This is not valid JSON: ${reason}.`
    return { fault: { level: 'error', ...positionAt(text, first.offset), message } }
  }
  function locate(path: Path): Position | undefined {
    if (!root || path.length === 0) return undefined
    const node = findNodeAtLocation(root, path)
    if (!node) return locate(path.slice(0, -1))
    return positionAt(text, (node.parent?.type === 'property' ? node.parent : node).offset)
  }
  return { data: parseJson(text), locate }
}
