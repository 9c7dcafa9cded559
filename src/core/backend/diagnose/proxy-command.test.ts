import { expect, test } from 'vitest'
import { proxyCommand } from './proxy-command.ts'

test.for([
  ['https://backend.test:8443/base', 'https://backend.test:8443/base'],
  ['https://backend.test/$(a);b&c', `'https://backend.test/$(a);b&c'`],
  [`https://backend.test/it's`, `'https://backend.test/it'\\''s'`],
])('%s is one word to a shell', ([url, word]) => {
  expect(proxyCommand(url)).toBe(`npm start -- --proxy ${word}`)
})
