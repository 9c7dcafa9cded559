import { parse, TomlError } from 'smol-toml'
import type { Parsed, Path, Position } from './findings.ts'

const stringsAndComments =
  /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|#[^\n]*/gs

const keysOf = (dotted: string) => dotted.split('.').map((key) => key.replace(/["']/g, '').trim())

/** The parser keeps no positions, so the lines of text that it accepted are scanned for keys. */
function keyPositions(text: string): Map<string, Position> {
  const code = text.replace(stringsAndComments, (token) =>
    /^["'][\w-]*["']$/.test(token) ? token : token.replace(/[^\n]/g, ' '),
  )
  const positions = new Map<string, Position>()
  let table: string[] = []
  let openBrackets = 0
  const listLengths = new Map<string, number>()
  for (const [index, line] of code.split('\n').entries()) {
    const content = line.trim()
    const isHeader = openBrackets === 0 && content.startsWith('[')
    if (isHeader) table = keysOf(content.replace(/[[\]]/g, ''))
    if (isHeader && content.startsWith('[[')) {
      const length = listLengths.get(content) ?? 0
      listLengths.set(content, length + 1)
      table.push(String(length))
    }
    if (isHeader || (openBrackets === 0 && content.includes('='))) {
      const path = isHeader ? table : [...table, ...keysOf(content.split('=', 1).join())]
      for (let length = 1; length <= Math.min(path.length, 8); length++) {
        const name = path.slice(0, length).join('.')
        if (!positions.has(name))
          positions.set(name, { line: index + 1, column: line.search(/\S/) + 1 })
      }
    }
    openBrackets += content.split(/[[{]/).length - content.split(/[\]}]/).length
  }
  return positions
}

export function parseToml(text: string): Parsed {
  try {
    const data = parse(text, { integersAsBigInt: 'asNeeded' })
    const positions = keyPositions(text)
    const locate = (path: Path): Position | undefined =>
      path.length === 0 ? undefined : (positions.get(path.join('.')) ?? locate(path.slice(0, -1)))
    return { data, locate }
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of the parser's message quotes the file, where a token may be.
    const reason = error.message.split('\n', 1).join().replace('Invalid TOML document: ', '')
    const { line, column } = error
    return {
      fault: { level: 'error', line, column, message: `This is not valid TOML: ${reason}.` },
    }
  }
}
