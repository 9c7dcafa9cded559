import { expect, test } from 'vitest'
import { normaliseBackendUrl } from './backend-url.ts'

test.each([
  ['backend.example', 'https://backend.example'],
  [' "HTTPS://Backend.Example:443/" ', 'https://backend.example'],
  ['localhost:8080', 'http://localhost:8080'],
  ['127.0.0.1:8080/v1/agent/chat?cursor=1#top', 'http://127.0.0.1:8080'],
  ['[::1]:8080', 'http://[::1]:8080'],
  ['localhost.example', 'https://localhost.example'],
  ['https://api.example/team/aomi/api/thread/apps', 'https://api.example/team/aomi'],
  ['https://backend.example//openapi.json', 'https://backend.example'],
  ['https://backend.example/apiary/', 'https://backend.example/apiary'],
])('%s becomes %s, and stays so', (pasted, base) => {
  expect(normaliseBackendUrl(pasted)).toBe(base)
  expect(normaliseBackendUrl(base)).toBe(base)
})

test.each(['', 'two words', 'ftp://host', 'javascript:alert(1)', '/v1/agent', 'http:/host'])(
  '"%s" is refused',
  (pasted) => {
    expect(() => normaliseBackendUrl(pasted)).toThrow('That is not a web address.')
  },
)

test('a password stays out of the URL', () => {
  expect(() => normaliseBackendUrl('https://me:secret@host')).toThrow('user name or password')
})
