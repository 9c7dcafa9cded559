import { expect, test } from 'vitest'
import { blockedByBrowser, suspectByName } from './address-rules.ts'

test.for([
  ['http://backend.test', 'https://page.test', 'mixed content'],
  ['http://backend.test', 'http://localhost:5173', 'only on localhost'],
  ['http://[::1]:8080', 'https://page.test', 'only on localhost'],
])('%s is blocked on %s', ([url, page, words]) => {
  expect(blockedByBrowser(url, page)?.error.message).toContain(words)
})

test.for([
  ['http://127.0.0.1:8080', 'https://page.test'],
  ['https://backend.test', 'http://localhost:5173'],
  ['http://page.test/aomi', 'http://page.test'],
  ['http://backend.test', undefined],
])('%s is not blocked on %s', ([url, page]) => {
  expect(blockedByBrowser(url, page)).toBeUndefined()
})

test.for([
  ['https://api.aomi.dev', 'raw-backend', 'https://aomi.chat'],
  ['https://api-staging.aomi.dev', 'raw-backend', 'https://staging.aomi.chat'],
  ['https://chat.aomi.dev', 'moved', 'https://aomi.chat'],
])('the name %s suggests %s, as a guess', ([url, code, portal]) => {
  expect(suspectByName(url)).toMatchObject({
    error: { code, hint: expect.stringContaining(portal) },
    doubt: expect.stringContaining('host name alone'),
  })
})

test('other names suggest nothing', () => {
  expect(suspectByName('https://aomi.chat')).toBeUndefined()
  expect(suspectByName('https://api.aomi.dev.example.test')).toBeUndefined()
})
