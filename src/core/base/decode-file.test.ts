import { expect, test } from 'vitest'
import { decodeFile, decodeSource } from './decode-file.ts'

const text = '{"prompt": "Envoie 5 € à Zoë 🙂 \ufffd"}\r\n'
const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le')

test.each([
  ['UTF-8', Buffer.from(text)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
  ['UTF-16', utf16()],
  ['big-endian UTF-16', utf16().swap16()],
])('%s reads as the clean text', (_, bytes) => {
  expect(decodeFile(bytes, 'a.json')).toBe(text)
})

test.each([
  ['Windows-1252', Buffer.from('Zoë', 'latin1')],
  ['UTF-16 with no mark', Buffer.from('{}', 'utf16le')],
  ['UTF-16 cut short', utf16().subarray(0, -1)],
  ['an image', Buffer.from('89504e470d0a1a0a0000', 'hex')],
])('%s is refused by name', (_, bytes) => {
  expect(() => decodeFile(bytes, 'a.json')).toThrow('a.json is not UTF-8 or UTF-16 text')
})

test('a file cut at the limit is called too large, and not damaged', () => {
  const cut = Buffer.from('é'.repeat(500_001)).subarray(0, 1_000_001)
  expect(() => decodeSource(cut, 'a.json')).toThrow('a.json is over 1 MB')
})
