import { endOfString } from './json.ts'

/** Nesting multiplies a text's size once it is indented, so past these it stays as it was sent. */
const maxLines = 1_000_000
const maxIndentation = 20_000_000

const isBlank = (character: string | undefined) => character !== undefined && character <= ' '

/** Each is put together when it is asked for. Megabytes have far more than anyone looks at. */
export interface Lines {
  count: number
  /** The length of the longest, as it was sent. */
  widest: number
  at(index: number): string
}

export function allOf({ count, at }: Lines, limit = count): string[] {
  return Array.from({ length: Math.min(count, limit) }, (_, index) => at(index))
}

export function linesOf(all: string[]): Lines {
  const widest = all.reduce((most, { length }) => Math.max(most, length), 0)
  return { count: all.length, widest, at: (index) => all[index] ?? '' }
}

/**
 * The lines of indented JSON, with every digit intact because no number is read. Returns nothing
 * for text that is not JSON.
 */
export function indentedLines(text: string): Lines | undefined {
  const starts = [0]
  const depths = [0]
  let depth = 0
  let indentation = 0
  let from = 0
  let widest = 0

  function breakLine(at: number, change: number) {
    widest = Math.max(widest, at - from)
    from = at
    depth += change
    indentation += 2 * depth
    starts.push(at)
    depths.push(depth)
  }

  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') at = endOfString(text, at)
    else if (character === ',') breakLine(at + 1, 0)
    else if (character === '}' || character === ']') breakLine(at, -1)
    else if (character === '{' || character === '[') {
      let next = at + 1
      while (isBlank(text[next])) next++
      if (text[next] === '}' || text[next] === ']') at = next
      else breakLine(at + 1, 1)
    }
    if (starts.length > maxLines || indentation > maxIndentation) return undefined
  }
  breakLine(text.length, 0)

  try {
    JSON.parse(text)
  } catch {
    return undefined
  }
  const at = (index: number) =>
    '  '.repeat(depths[index] ?? 0) + respace(text.slice(starts[index], starts[index + 1]))
  return { count: starts.length - 1, widest, at }
}

/** Outside strings, a space follows each colon and stands nowhere else. */
function respace(line: string): string {
  let spaced = ''
  let from = 0
  for (let at = 0; at < line.length; at++) {
    if (line[at] === '"') at = endOfString(line, at)
    else if (line[at] === ':' || isBlank(line[at])) {
      spaced += line.slice(from, at) + (line[at] === ':' ? ': ' : '')
      from = at + 1
    }
  }
  spaced += line.slice(from)
  return line.includes('\\u') ? showEscapedLetters(spaced) : spaced
}

/** Many servers escape everything outside ASCII. Invisible characters are better left that way. */
function showEscapedLetters(line: string): string {
  return line.replace(/(?:\\u[\da-f]{4}){1,64}|\\./gi, (escaped) => {
    const letters: string = JSON.parse(`"${escaped}"`)
    return /[\p{C}"\\]/u.test(letters) ? escaped : letters
  })
}

export function indentJson(text: string): string | undefined {
  const lines = indentedLines(text)
  return lines && allOf(lines).join('\n')
}
