import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { expect, test } from 'vitest'
import { Formatted } from './formatted.tsx'

const html = (text) => renderToStaticMarkup(createElement(Formatted, { text })).replaceAll('\n', '')
const escaped = (text) => renderToStaticMarkup(text).replaceAll('\n', '<br/>')

test.each([
  'Swap ~100 USDC (~$100)',
  'In: 100 USDC\nOut: 0.04 WETH\nFee: 0.3%',
  '2*3*4, 2**8 + 2**16 and (a+b)*c*d',
  'a_b_c, __init__ and src/*/lib/*/a',
  'Send it to <address> or <token:0xabc>',
  '<div onclick="x()">\n<!-- note -->\n</div>',
  '$5 and $10, or $$',
  'C:\\Users\\_me\\.env and \\\\host\\share\\\nnext',
  'calls[0](data) and [here](/?backend=x) and [it](javascript:x)',
  '[Status]: pending',
  '[^1]: a note',
  '> 5%\n> 10%',
  '>= 5 USDC',
  '#1 by volume',
  '# of holders: 5',
  'Total\n===',
])('%j reads as written', (text) => {
  expect(html(text)).toBe(`<p>${escaped(text)}</p>`)
})

test.each(['1000. That is all', '42.\n7.', '+ 5', '- 5 USDC\n- $3', '3. Aave\n7. Morpho'])(
  '%j keeps its signs and numbers',
  (text) => {
    const items = [...html(text).matchAll(/<li class="[^"]*list-none">(.*?)<\/li>/g)]
    expect(items.map(([, item]) => item)).toEqual(text.split('\n'))
  },
)

test.each([
  ['    indented **text**', '<p>indented <strong>text</strong></p>'],
  ['Total\n---', '<p>Total</p><hr/>'],
  ['*a* (**b**) ~~c~~ \\*d\\*', '<p><em>a</em> (<strong>b</strong>) <del>c</del> *d*</p>'],
  ['这是**重点**。', '<p>这是<strong>重点</strong>。</p>'],
  ['a  \nb', '<p>a<br/>b</p>'],
  ['- 2 steps\n- a fee', '<ul><li>2 steps</li><li>a fee</li></ul>'],
  ['1. a\n1. b', '<ol><li>a</li><li>b</li></ol>'],
  ['> a\n> b', '<blockquote><p>a<br/>b</p></blockquote>'],
  ['`a\\_b*c*`', '<code>a\\_b*c*</code>'],
  ['See <https://a.test>', '<a href="https://a.test"'],
  ['| a |\n|-:|\n| b<br>c | d |', '<td style="text-align:right">b<br/>c</td><td>d</td>'],
])('%j is formatted', (text, expected) => {
  expect(html(text)).toContain(expected)
})
