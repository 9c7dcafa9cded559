import { once } from 'node:events'
import { get } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { servePage } from './serve-page.ts'
import { folderWith } from './testing/folder-with.ts'

const sandbox = { appKey: 'key' }

/** Uses node:http, because fetch would tidy the path and overwrite Host. */
async function ask(path, headersFor = () => ({})) {
  const root = folderWith({
    'page/index.html': 'home',
    'page/playground.json': '{}',
    'outside.txt': 'private',
  })
  const { url, stop } = await servePage({ port: 0, sandbox, pageDir: join(root, 'page') })
  onTestFinished(stop)
  const [response] = await once(get(url, { path, headers: headersFor(url) }), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

test('serves the page, which may not be framed or sniffed', async () => {
  expect(await ask('/?app=swap')).toMatchObject({
    status: 200,
    body: 'home',
    headers: {
      'content-security-policy': "frame-ancestors 'none'",
      'x-content-type-options': 'nosniff',
      'cross-origin-resource-policy': 'same-origin',
    },
  })
})

test('playground.json names the sandbox and is never cached', async () => {
  const { body, headers } = await ask('/playground.json', (origin) => ({ origin }))
  expect(JSON.parse(body)).toEqual({ sandbox })
  expect(headers['cache-control']).toBe('no-store')
})

test('answers to the name localhost', async () => {
  expect((await ask('/', () => ({ host: 'localhost:8000' }))).status).toBe(200)
})

test.for([
  { host: 'outside.test' },
  { host: '127.0.0.1.outside.test' },
  { host: 'notlocalhost' },
  { origin: 'https://outside.test' },
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
])('refuses %o', async (headers) => {
  const { status, body } = await ask('/playground.json', () => headers)
  expect(status).toBe(403)
  expect(body).toBe('The playground answers only its own page, at 127.0.0.1 or localhost.')
})

test.for([
  '/../outside.txt',
  '/%2e%2e/outside.txt',
  '/..%2foutside.txt',
  '/..%5coutside.txt',
  '/..\\outside.txt',
  '/%00',
])('serves nothing outside the page for %s', async (path) =>
  expect((await ask(path)).status).toBeOneOf([400, 404]),
)
