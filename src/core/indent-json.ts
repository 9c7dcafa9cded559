import { endOfString } from './json.ts'

/** Nesting multiplies a text's size once it is indented, so past these it stays as it was sent. */
const maxLines = 1_000_000
const maxIndentation = 20_000_000

const isBlank = (character: string | undefined) => character !== undefined && character <= ' '

/**
 * The lines of indented JSON, with every digit intact because no number is read. Returns nothing
 * for text that is not JSON.
 */
export function indentedLines(text: string): string[] | undefined {
  const lines: string[] = []
  const indents: string[] = []
  let line = ''
  let depth = 0
  let indentation = 0
  let from = 0

  function breakLine(at: number, change: number) {
    lines.push(line + text.slice(from, at))
    from = at
    depth = Math.max(0, depth + change)
    line = indents[depth] ??= '  '.repeat(depth)
    indentation += line.length
  }

  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') at = endOfString(text, at)
    else if (character === ',') breakLine(at + 1, 0)
    else if (character === '}' || character === ']') breakLine(at, -1)
    else if (character === '{' || character === '[') {
      let next = at + 1
      while (isBlank(text[next])) next++
      if (text[next] === '}' || text[next] === ']') {
        line += text.slice(from, at + 1)
        from = at = next
      } else breakLine(at + 1, 1)
    } else if (character === ':' || isBlank(character)) {
      line += text.slice(from, at) + (character === ':' ? ': ' : '')
      from = at + 1
    }
    if (lines.length > maxLines || indentation > maxIndentation) return undefined
  }
  breakLine(text.length, 0)

  try {
    JSON.parse(text)
    return text.includes('\\u') ? lines.map(showEscapedLetters) : lines
  } catch {
    return undefined
  }
}

/** Many servers escape everything outside ASCII. Invisible characters are better left that way. */
function showEscapedLetters(line: string): string {
  return line.replace(/(?:\\u[\da-f]{4}){1,64}|\\./gi, (escaped) => {
    const letters: string = JSON.parse(`"${escaped}"`)
    return /[\p{C}"\\]/u.test(letters) ? escaped : letters
  })
}

export function indentJson(text: string): string | undefined {
  return indentedLines(text)?.join('\n')
}
