import { createServer } from 'node:http'
import { createClient, getAddress, http, maxUint256, parseEther } from 'viem'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { sleep } from '../base/sleep.ts'
import { patient } from '../evm/simulate/patient-client.ts'
import { approve, callTo, startTestChain, transfer } from '../evm/simulate/testing/test-chain.ts'
import { backendVerdictOf } from '../thread/simulation.ts'
import { checkedCard } from './testing/checked-card.ts'

const payee = getAddress(`0x${'be'.repeat(20)}`)
const chain = await startTestChain()
const { usdc, weth, router } = chain.contracts
afterAll(() => chain.stop())

const none = new Set()
const asking = (text) => (request) => request.body.includes(text)
const json = (body) => ({
  status: 200,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
})
const noSuchMethod = json({ error: { code: -32601, message: 'Method not found' } })

const swap = (me) => [
  approve(usdc, router, 10n ** 8n),
  callTo(router, 'swapExactTokensForTokens(uint256, uint256, address[], address, uint256)', [
    ...[10n ** 8n, 39n * 10n ** 15n, [usdc, weth], me],
    BigInt(Math.floor(Date.now() / 1000) + 600),
  ]),
]

async function behindProxy(build, options = {}) {
  const from = await chain.newAccount()
  const proxy = await startFaultProxy(chain.rpcUrl)
  onTestFinished(proxy.stop)
  const calls = await build(from)
  const made = checkedCard({ url: proxy.url, chainId: chain.id, from, calls, ...options })
  return { ...made, from, calls, proxy }
}

/** Simulated, and with its first step mined. */
async function halfSent(build = swap, options = {}) {
  const made = await behindProxy(build, options)
  await made.checker.simulate(made.card())
  const stale = await chain.node.request({
    method: 'eth_getBlockByNumber',
    params: ['latest', false],
  })
  const block = Number((await chain.mine(made.from, made.calls[0])).blockNumber)
  return { ...made, stale, recheck: () => made.checker.recheck(made.card(), 1, none, block) }
}

test("a block older than the receipt's is waited out", async () => {
  const { proxy, stale, checker, card, recheck } = await halfSent()
  proxy.answer(asking('eth_getBlockByNumber'), json({ result: stale }), { times: 2 })
  await expect(recheck()).resolves.toBeUndefined()
  // The same answer does mislead a check that is told of no receipt.
  proxy.answer(asking('eth_getBlockByNumber'), json({ result: stale }), { times: 1 })
  await expect(checker.recheck(card(), 1, none)).rejects.toMatchObject({
    hint: expect.stringContaining('Step 2 would revert'),
  })
})

test.each([
  ['a 429', { status: 429 }],
  [
    'a rate limit that reads like a refusal',
    json({ error: { code: -32600, message: 'Rate limit' } }),
  ],
  ['a node that is behind', json({ error: { code: -32000, message: 'header not found' } })],
])('%s between steps is waited out', async (_, answer) => {
  const { proxy, recheck } = await halfSent()
  proxy.answer(asking('eth_simulateV1'), answer, { times: 1 })
  const before = proxy.requests.length
  await expect(recheck()).resolves.toBeUndefined()
  expect(proxy.requests.slice(before).filter(asking('eth_simulateV1'))).toHaveLength(3)
})

test('timeouts are waited out, past the tries that an unknown fault gets', async () => {
  let seen = 0
  const server = createServer((_, response) => ++seen > 3 && response.end('{"result":"0x7"}'))
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close().closeAllConnections())
  const transport = http(`http://127.0.0.1:${server.address().port}`, { timeout: 200 })
  expect(await patient(createClient({ transport })).request({ method: 'eth_chainId' })).toBe('0x7')
}, 20_000)

test('an RPC that stays down stops the batch, and is not called a change', async () => {
  const { proxy, recheck } = await halfSent()
  proxy.answer(/POST/, { status: 503 })
  await expect(recheck()).rejects.toMatchObject({ code: 'chain' })
})

test('a price that has really moved still stops the batch', async () => {
  const { recheck, logged } = await halfSent()
  const whale = await chain.newAccount()
  await chain.mine(whale, approve(usdc, router, maxUint256))
  const signature = 'swapExactTokensForTokens(uint256, uint256, address[], address, uint256)'
  await chain.mine(
    whale,
    callTo(router, signature, [10n ** 10n, 1n, [usdc, weth], whale, maxUint256]),
  )
  await expect(recheck()).rejects.toMatchObject({ code: 'review-changed' })
  expect(logged().map(backendVerdictOf)).toEqual(['passed', 'not asked for'])
})

test('interest that accrues between steps stops nothing', async () => {
  const { recheck } = await halfSent(async (me) => {
    const token = await chain.deploy(me, 'GrowingToken')
    return [approve(token, router, 0n), approve(token, payee, 0n)]
  })
  await sleep(1100)
  await expect(recheck()).resolves.toBeUndefined()
})

test('a failed read makes no fact, and unmakes none: approving NFT 0 is never a revocation', async () => {
  const { proxy, checker, card, review } = await behindProxy(async (me) => [
    approve(await chain.deploy(me, 'Art'), payee, 0n),
  ])
  const kind = () => review().intents[0][0].kind
  const recover = proxy.answer(/POST/, { status: 503 })
  await checker.learnFacts(card())
  expect([review().words.facts, kind()]).toEqual([{}, 'call'])

  recover()
  proxy.answer(/POST/, { status: 429 }, { times: 1 })
  await checker.learnFacts(card())
  expect(kind()).toBe('allow-nft')

  proxy.answer(asking('eth_call'), noSuchMethod)
  await checker.simulate(card())
  expect(kind()).toBe('allow-nft')
})

test('a transfer that answers false is blocked before signing', async () => {
  const { checker, card } = await behindProxy(async (me) => [
    transfer(await chain.deploy(me, 'FalseToken'), payee, 100n),
  ])
  await checker.simulate(card())
  expect(card().blockedBy).toMatch(/^The transaction would fail: the token answers false/)
})

test("a backend may list the native coin under its token's name", async () => {
  const face = await chain.deploy(await chain.newAccount(), 'NativeFace')
  const five = { to: payee, value: parseEther('5'), data: '0x' }
  const { checker, card, review } = await behindProxy(() => [
    five,
    callTo(face, 'balanceOf(address)', [payee]),
  ])
  await checker.simulate(card())
  const charges = (...rows) => {
    const balanceChanges = rows.map(([asset, amount]) => ({ asset, amount, direction: 'out' }))
    const { risks } = review({ review: { status: 'passed', approvals: [], balanceChanges } })
    return risks.filter(({ rule }) => rule === 'backendDisagrees').length
  }
  expect(charges([face, 5_000_000n])).toBe(0)
  expect(charges(['native', five.value])).toBe(0)
  expect(charges(['native', five.value], [face, 5_000_000n])).toBe(0)
  expect(charges([face, 1_000_000n])).toBe(1)
})

test('a spare RPC gives the exact simulation, and its failure is no change either', async () => {
  const spare = await startFaultProxy(chain.rpcUrl)
  onTestFinished(spare.stop)
  const spareClient = () => createClient({ transport: http(spare.url) })
  const { proxy, checker, card, from, calls } = await behindProxy(swap, { spareClient })
  await checker.simulate(card())
  expect(spare.requests).toEqual([])

  proxy.answer(asking('eth_simulateV1'), noSuchMethod)
  await checker.simulate(card())
  expect(card().simulation.chain).toMatchObject({ verdict: 'passed', approximate: false })
  await chain.mine(from, calls[0])
  spare.answer(/POST/, { status: 503 })
  await expect(checker.recheck(card(), 1, none)).rejects.toMatchObject({ code: 'chain' })
})

test('a swap is reviewed in four round trips, and many cards share one read', async () => {
  const { checker, card, traffic, review } = await behindProxy(swap)
  await Promise.all(Array.from({ length: 20 }, () => checker.learnFacts(card())))
  expect(traffic.requests).toBe(1)
  await checker.simulate(card())
  expect(card().simulation.chain.verdict).toBe('passed')
  expect(review().words.party(router)).toBe('Uniswap V2 Router')
  expect(traffic.roundTrips).toBeLessThanOrEqual(4)
})

test('a check between steps takes as many requests for 20 steps as for 3', async () => {
  const requestsFor = async (length) => {
    const { traffic, recheck } = await halfSent(() =>
      Array.from({ length }, (_, index) => transfer(usdc, payee, BigInt(index + 1))),
    )
    const before = traffic.requests
    await recheck()
    return traffic.requests - before
  }
  expect(await requestsFor(20)).toBe(await requestsFor(3))
})
