import type { Readable } from 'node:stream'

const longestLine = 10_000
const cutMark = `… (the line is cut at ${longestLine.toLocaleString('en-US')} characters)`

/** Gives each line of a stream. One that is too long is given at once, and its rest is dropped. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  let line = ''
  let isCut = false
  function endLine() {
    if (!isCut) onLine(line.replace(/\r$/, ''))
    line = ''
    isCut = false
  }
  stream.setEncoding('utf8')
  stream.on('data', (chunk: string) => {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) endLine()
      if (isCut) continue
      line += piece
      isCut = line.length > longestLine
      // The mark starts with an ellipsis, by which a redactor knows a secret that the cut has halved.
      if (isCut) onLine(line.slice(0, longestLine) + cutMark)
    }
  })
  stream.on('end', () => line && endLine())
}
