import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest'
import { seed } from '#core/journeys/testing/bench.ts'
import { listenWith } from '#sandbox/http/listen.ts'
import { startModelServer } from '#sandbox/model/testing/model-server.ts'
import { needsCargo, payerCrate } from '#sandbox/plugins/testing/crates.ts'
import { randomAddress } from '#sandbox/testing/visitor.ts'
import { testJourneys } from './test-journeys.ts'
import { capturedTerminal } from './testing/captured-terminal.ts'

const key = 'planted/vendor+key'
const payee = randomAddress()

function startVendor() {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${key}`) return response.writeHead(401).end()
    const { request_id } = await json(request)
    const expires_at = Math.floor(Date.now() / 1000) + 120
    response.end(JSON.stringify({ request_id, expires_at, payee, wei: '5000', account: key }))
  })
  return listenWith(server, 0)
}

function pays({ last }) {
  if (last.startsWith('Pay')) return { calls: [{ name: 'quote', args: { invoice: 'A-1' } }] }
  if (!last.includes('"quote"')) return { text: 'Done.' }
  const { to, value } = JSON.parse(last)
  return { calls: [{ name: 'stage_tx', args: { to, value } }] }
}

describe.runIf(needsCargo())('an App with a vendor', { timeout: 120_000 }, () => {
  const crate = mkdtempSync(join(tmpdir(), 'aomi-playground-'))
  const [tapeFile, code] = ['test.tape.json', 'src/lib.rs'].map((path) => join(crate, path))
  const originals = new Map()
  let live = { status: -1, said: '' }
  let vendorUrl = ''

  async function run(flags, env = {}) {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
    const { terminal, output } = capturedTerminal()
    const { signal } = new AbortController()
    const status = await testJourneys(
      { paths: [crate], plugin: [crate], ...flags },
      { terminal, signal },
    )
    vi.unstubAllEnvs()
    return { status, said: output.stdout + output.stderr }
  }
  const replay = (env?) => run({ replay: true }, env)

  function edit(file, change) {
    if (!originals.has(file)) originals.set(file, readFileSync(file, 'utf8'))
    writeFileSync(file, change(readFileSync(file, 'utf8')))
  }
  afterEach(() => {
    for (const [file, text] of originals) writeFileSync(file, text)
    originals.clear()
  })

  beforeAll(async () => {
    const [vendor, model] = await Promise.all([startVendor(), startModelServer(pays)])
    vendorUrl = `${vendor.url}/v1`
    cpSync(payerCrate, crate, { recursive: true })
    const journey = {
      user_story: 'Pays an invoice',
      x_endpoints: { PAYER_API: vendorUrl },
      wallet_seed: seed(),
      turns: [{ prompt: 'Pay invoice A-1' }],
      final_assertion: {
        no_errors: true,
        tool_responses: { any_returned_substring: 'number 1' },
        user_state: { pending_txs: { expect_any: [{ x_to: payee, x_value: '5000' }] } },
      },
    }
    writeFileSync(join(crate, 'test.json'), JSON.stringify(journey))
    try {
      live = await run({ providerUrl: model.url, repeat: 3 }, { PAYER_KEY: key })
      const recorded = await run({ providerUrl: model.url, record: true }, { PAYER_KEY: key })
      expect(recorded.status, recorded.said).toBe(0)
    } finally {
      model.stop()
      await vendor.stop()
    }
  }, 120_000)
  afterAll(() => rmSync(crate, { recursive: true }))

  test('live, each run gets the URL, and a plugin that remembers nothing', () => {
    expect(live.status, live.said).toBe(0)
  })

  test("its tape names the key and the variable, and holds neither's value", () => {
    const tape = readFileSync(tapeFile, 'utf8')
    expect(tape).not.toMatch(/planted|127\.0\.0\.1/)
    expect(JSON.parse(tape).vendors).toMatchObject({
      keys: ['PAYER_KEY'],
      exchanges: [
        {
          endpoint: 'PAYER_API',
          request: { method: 'POST', path: '/quote', json: { order: { invoice: 'A-1' } } },
          response: { status: 200, json: { payee } },
        },
      ],
    })
  })

  test('a year-old tape replays with no key, after a comment has changed', async () => {
    const year = 365 * 86_400
    edit(tapeFile, (tape) =>
      tape
        .replace(/(?<=": )\d{10}\b/g, (seconds) => seconds - year)
        .replace(/(?<=At": ")[^"]+/g, (time) => new Date(Date.parse(time) - year * 1000).toJSON()),
    )
    edit(code, (rust) => `// A comment.\n${rust}`)
    const { status, said } = await run({ replay: true, repeat: 3 })
    expect(status, said).toBe(0)
  })

  test('code that pays somebody else fails', async () => {
    edit(code, (rust) => rust.replace('field(&answer, "payee")', `"${randomAddress()}"`))
    const { status, said } = await replay()
    expect(status, said).toBe(1)
  })

  test('a request that the vendor was never asked is not judged', async () => {
    edit(code, (rust) => rust.replace('now + 600', 'now + 86400'))
    const { status, said } = await replay()
    expect(said).toContain('PAYER_API for POST /quote, with a request that the vendor was never')
    expect(said).toMatch(/- json\.deadline: \d+[\s|]+\+ json\.deadline: \d+/)
    expect(status).toBe(2)
  })

  test('a tape can be edited to make the vendor fail', async () => {
    edit(tapeFile, (tape) => tape.replace('"status": 200', '"status": 503'))
    const error = `${vendorUrl}/quote answered 503.`
    const untold = await replay()
    expect([untold.status, untold.said]).toEqual([2, expect.stringContaining(error)])

    edit(tapeFile, (text) => {
      const tape = JSON.parse(text)
      const results = [{ tool: 'quote', result: { is_error: true, error } }]
      tape.model.steps = [tape.model.steps[0], { results, reply: { text: 'It is down.' } }]
      return JSON.stringify(tape)
    })
    const { status, said } = await replay()
    expect([status, said]).toEqual([1, expect.stringContaining('It is down.')])
    expect(said).not.toContain('Tape:')
  })

  test.each(['https', 'http'])('another host is refused, over %s', async (scheme) => {
    const { status, said } = await replay({ PAYER_RATES: `${scheme}://rates.invalid/usd` })
    expect(said).toContain(
      "The App tried to reach rates.invalid, which a replay refuses. Have the App take that URL from a variable, and name it in the journey's x_endpoints.",
    )
    expect(status).toBe(2)
  })
})
