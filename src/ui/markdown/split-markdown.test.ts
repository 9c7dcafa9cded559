import fc from 'fast-check'
import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test } from 'vitest'
import { Formatted } from './formatted.tsx'
import { splitMarkdown } from './split-markdown.ts'

const html = (text) => renderToStaticMarkup(createElement(Formatted, { text }))
const inBlocks = (text) =>
  splitMarkdown(text).map((block) => (block.isPlain ? '' : html(block.text)))

test('blocks read as the whole text does', () => {
  const line = fc.constantFrom(
    ...['', '', '', 'Some *text*', '# Title', '- item', '1. first', '2. second', '  more'],
    ...[
      '> quote',
      '```',
      '```js',
      '~~~',
      '| a | b |',
      '|---|---|',
      '---',
      '[x]',
      '[x]: https://a.b',
    ],
  )
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12, size: 'max' }), (lines) => {
      const text = lines.join('\n')
      expect(inBlocks(text).join('').replaceAll('\n', '')).toBe(html(text).replaceAll('\n', ''))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('a long table and a long listing are still formatted', () => {
  const table = `| a | b | c | d |\n|-|-|-|-|\n${'| **USDC** | 1,200.50 | 0.3% | Base |\n'.repeat(200)}`
  const code = `\`\`\`\n${'const a = [b * c]\n\n'.repeat(3000)}\`\`\``
  expect(splitMarkdown(`${table}\n${code}`).map(({ isPlain }) => isPlain)).toEqual([false, false])
})

test.each([
  ['emphasis', '*a _b '.repeat(9000)],
  ['brackets', `${'['.repeat(9000)}a${']'.repeat(9000)}`],
  ['quotes', `${'> '.repeat(900)}a`],
  ['lists', `${'- '.repeat(900)}a`],
  ['a table', `${'|a'.repeat(900)}\n${'|-'.repeat(900)}\n${'a\n'.repeat(900)}`],
  ['an address', `www.a${'.'.repeat(9000)}a`],
  ['a definition', `[a]: b\n${'[a]'.repeat(9000)}`],
])('%s made to be slow stays plain, and what follows is formatted', (_, slow) => {
  expect(inBlocks(`${slow}\n\n**after**`)).toEqual(['', '<p><strong>after</strong></p>'])
})

test('many slow blocks share one budget, and no text is lost', () => {
  const slow = `${'*a '.repeat(500)}${'b* '.repeat(500)}\n\n`.repeat(20)
  expect(splitMarkdown(slow).filter(({ isPlain }) => !isPlain)).toHaveLength(9)
  const many = 'a\n\n'.repeat(50_000)
  const blocks = splitMarkdown(many)
  expect(blocks).toHaveLength(5002)
  expect(blocks.map(({ text }) => text).join('') === many).toBe(true)
})
