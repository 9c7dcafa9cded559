import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { parseJson } from '../base/json.ts'
import { type Finding, type Parsed, type Path, type Position, positionAt } from './findings.ts'

export function syntaxFault({ error, offset }: ParseError, text: string): Finding {
  const reason = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase()
  return {
    level: 'error',
    ...positionAt(text, offset),
    message: `This is not valid JSON: ${reason}.`,
  }
}

/** Finds where a path stands in the text, or else the nearest thing around it. */
export function locateIn(root: Node | undefined, text: string) {
  return function locate(path: Path): Position | undefined {
    if (!root || path.length === 0) return undefined
    const node = findNodeAtLocation(root, path)
    if (!node) return locate(path.slice(0, -1))
    return positionAt(text, (node.parent?.type === 'property' ? node.parent : node).offset)
  }
}

export function parseLocatedJson(text: string): Parsed {
  const errors: ParseError[] = []
  const root = parseTree(text, errors, { disallowComments: true })
  if (errors[0]) return { fault: syntaxFault(errors[0], text) }
  return { data: parseJson(text), locate: locateIn(root, text) }
}
