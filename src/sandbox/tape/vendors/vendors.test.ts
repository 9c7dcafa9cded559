import { once } from 'node:events'
import { createServer, request } from 'node:http'
import { text } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { listenWith } from '../../http/listen.ts'
import { Deck } from '../deck.ts'
import { parseTape } from '../tape.ts'
import { Vendors } from './vendors.ts'

async function vendorAt(answer) {
  const { url, stop } = await listenWith(createServer(answer), 0)
  onTestFinished(stop)
  return url
}

/** One run, in which `app` plays the plugin. It gets the run's variables and the tool's request. */
async function run(url, app, { tape = '', env = {}, secrets = {} } = {}) {
  const deck = new Deck({ API: url }, tape ? parseTape(tape) : undefined)
  const build = {
    manifest: { secrets: Object.keys(secrets).map((name) => ({ name })) },
    spells: () => false,
    call: async (asked) => ({ ok: true, json: await app(asked.run.env, asked) }),
  }
  const vendors = deck.part(() => new Vendors(deck, env, secrets))
  const { json } = await vendors.call(build, { args: '{}', secrets })
  await deck.close()
  return { deck, said: json, tape: deck.write() }
}

const readsHex = ({ API }) =>
  fetch(`${API}/it`).then(
    async (answer) => Buffer.from(await answer.arrayBuffer()).toString('hex'),
    () => 'dropped',
  )
const hex = (body) => Buffer.from(body).toString('hex')
const exact = `{"wei":${2n ** 255n},"price":0.123456789012345678901}`

test.each([
  ['exact numbers', (response) => response.end(exact), hex(exact)],
  ['text', (response) => response.writeHead(502).end('<p>é'), hex('<p>é')],
  ['bytes', (response) => response.end(Buffer.from('ff00', 'hex')), 'ff00'],
  [
    'gzip',
    (response) => response.setHeader('Content-Encoding', 'gzip').end(gzipSync('[1]')),
    hex('[1]'),
  ],
  ['no answer', (response) => response.destroy(), 'dropped'],
])('a vendor that gives %s does so again from the tape', async (_, answer, expected) => {
  let asked = 0
  const url = await vendorAt((_, response) => ++asked && answer(response))
  const { said, tape } = await run(url, readsHex)
  const replayed = await run(url, readsHex, { tape })
  expect([said, replayed.said, asked, replayed.deck.misfits]).toEqual([expected, expected, 1, []])
})

test('an answer past the limit spoils the recording, and says so', async () => {
  const url = await vendorAt((_, response) => response.end(Buffer.alloc(10_000_001)))
  const { deck } = await run(url, readsHex)
  expect(deck.misfits[0].what).toContain('between the App and API is over 10 MB')
})

test("a vendor's token is nowhere on the tape, and ordinary words stay", async () => {
  const url = await vendorAt((_, response) =>
    response.end('{"access_token":"planted-1234","password":"required"}'),
  )
  const { deck } = await run(url, readsHex, {
    env: { SELL_TOKEN: 'ethereum', SORT_KEY: '10000000' },
  })
  const reply = { text: 'planted-1234 is required for 10000000 on ethereum' }
  deck.tape.model = { name: 'm', seconds: 1, steps: [{ reply }] }
  expect(deck.write()).not.toContain('planted')
  expect(deck.write()).toContain('[redacted] is required for 10000000 on ethereum')
})

test('a replay gives the App no real key, though its slots are filled', async () => {
  const url = await vendorAt((_, response) => response.end())
  const tells = (env, { secrets }) => JSON.stringify([secrets, env.A_KEY, env.NEW_KEY])
  const { tape } = await run(url, tells, { secrets: { A_KEY: 'planted-a' } })
  const { said } = await run(url, tells, { tape, secrets: { A_KEY: 'real-a', NEW_KEY: 'real-b' } })
  const standIn = expect.stringMatching(/^[\da-f]{64}$/)
  expect(JSON.parse(said)).toEqual([{ A_KEY: standIn }, standIn, null])
})

test('a relay serves no browser', async () => {
  const url = await vendorAt((_, response) => response.end())
  const asks = async ({ API }) => {
    const statuses = [{ Host: 'rebound.invalid' }, { 'Sec-Fetch-Site': 'cross-site' }, {}].map(
      async (headers) => (await once(request(API, { headers }).end(), 'response'))[0].statusCode,
    )
    return `${await Promise.all(statuses)}`
  }
  expect((await run(url, asks)).said).toBe('403,403,200')
})

test("a replay's proxy tunnels to a relay, and refuses the vendor itself", async () => {
  const url = await vendorAt((_, response) => response.end('taped'))
  const { tape } = await run(url, readsHex)
  async function tunnel(proxy, to) {
    const { host } = new URL(to)
    const connecting = request(proxy, { method: 'CONNECT', path: host }).end()
    const [{ statusCode }, socket] = await once(connecting, 'connect')
    if (statusCode !== 200) return socket.destroy() && statusCode
    socket.write(`GET /it HTTP/1.1\r\nHost: ${host}\r\nConnection: close\r\n\r\n`)
    return (await text(socket)).split('\n').at(-1)
  }
  const tunnels = async ({ API, all_proxy }) =>
    `${await tunnel(all_proxy, API)} ${await tunnel(all_proxy, url)}`
  const { said, deck } = await run(url, tunnels, { tape })
  expect(said).toBe('taped 403')
  expect(deck.misfits).toEqual([{ what: expect.stringContaining(`reach ${new URL(url).host},`) }])
})
