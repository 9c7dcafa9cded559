import { createTestClient, http, publicActions } from 'viem'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startAnvil } from '#sandbox/chain/start-anvil.ts'
import { borrowChain } from './borrow-chain.ts'
import { seed, startBench, unpassed } from './testing/bench.ts'

const clientOf = (url) =>
  createTestClient({ mode: 'anvil', transport: http(url), cacheTime: 0 }).extend(publicActions)

async function open(protocol, options) {
  const bench = await startBench(protocol, options)
  onTestFinished(bench.stop)
  return bench
}

function borrow({ info }) {
  const url = `${info.chain.rpcUrl}/runs/${crypto.randomUUID()}`
  const loan = new AbortController()
  const lent = borrowChain({ rpcUrl: url }, loan.signal, () => {})
  return { url, lent, client: clientOf(url), giveBack: () => loan.abort() }
}

/** Five of these would empty the wallet, and any earlier one would move the price. */
const bigSwap = ({ usdc, weth }, wallet_seed) => ({
  user_story: 'A quarter of the wallet',
  x_app: 'swap',
  wallet_seed,
  turns: [{ prompt: 'Swap 2500 USDC for WETH', callback_after: { type: 'wallet:tx_complete' } }],
  x_checks: [
    { type: 'no_serious_risks' },
    { type: 'balance_delta', token: usdc, delta: '-2500000000' },
    { type: 'balance_delta', token: weth, delta: '996503243133298050' },
  ],
})

describe("every run starts from the same state, apart from the user's chain", () => {
  test.each([
    ['g2', 6],
    ['g3', 2],
    ['actions', 2],
    ['june', 2],
  ])('on %s, %i times', async (protocol, repeats) => {
    const { run, info, contracts } = await open(protocol, { mostLentChains: repeats / 2 })
    const wallet = seed()
    const users = clientOf(info.chain.rpcUrl)
    // A run that read or used this chain could neither review the swap nor make it.
    await users.setCode({ address: contracts.router, bytecode: '0xfe' })
    const before = await users.request({ method: 'anvil_dumpState' })
    const x_app = Object.keys(info.apps).find((name) => name.includes('swap'))
    const journeys = Array(repeats).fill({ ...bigSwap(contracts, wallet), x_app })
    const runs = await Promise.all(journeys.map((journey) => run(journey)))
    expect(runs.flatMap(unpassed)).toEqual([])
    expect(await users.request({ method: 'anvil_dumpState' })).toBe(before)
  })

  test('on a fork, even once its source has moved on', async () => {
    const source = await startAnvil(8453)
    onTestFinished(source.stop)
    const bench = await open('g2', { forkUrl: source.url, mostLentChains: 1 })
    const users = clientOf(bench.info.chain.rpcUrl)
    const blockNumber = await users.getBlockNumber()
    await clientOf(source.url).mine({ blocks: 3 })
    const journey = bigSwap(bench.contracts, { ...seed(), chain_id: 8453 })
    expect([await bench.run(journey), await bench.run(journey)].flatMap(unpassed)).toEqual([])
    const next = borrow(bench)
    await next.lent
    expect(await next.client.getBlockNumber()).toBe(blockNumber)
    expect(await users.getBlockNumber()).toBe(blockNumber)
  })
})

test('a deferred chain is borrowed by the first run that touches it, and by no other', async () => {
  const bench = await open('g2', { mostLentChains: 1, defersChains: true })
  const [idle, busy] = [borrow(bench), borrow(bench)]
  await Promise.all([idle.lent, busy.lent])
  expect(await idle.client.getChainId()).toBe(31337)
  const fresh = await busy.client.getBlockNumber()
  await busy.client.mine({ blocks: 5 })
  const chat = { user_story: 'Words alone', x_app: 'default', turns: [{ prompt: 'Hello' }] }
  expect(await bench.run(chat)).toMatchObject({ verdict: 'passed' })

  const waiting = idle.client.getBlockNumber()
  busy.giveBack()
  expect(await waiting).toBe(fresh)
  await expect(busy.client.getBlockNumber()).rejects.toThrow()
  idle.giveBack()
  expect(await bench.run(bigSwap(bench.contracts, seed()))).toMatchObject({ verdict: 'passed' })
})

test('a borrower waits its turn, and finds nothing of the one who left but a clock that ran on', async () => {
  const bench = await open('g2', { mostLentChains: 1 })
  const stateOf = async ({ client }) => {
    const { number, baseFeePerGas } = await client.getBlock({ blockTag: 'pending' })
    return { number, baseFeePerGas }
  }
  const first = borrow(bench)
  await first.lent
  const fresh = await stateOf(first)
  await first.client.increaseTime({ seconds: 86_400 })
  await first.client.mine({ blocks: 5 })

  const [impatient, second] = [borrow(bench), borrow(bench)]
  await expect(second.client.getChainId()).rejects.toThrow()
  impatient.giveBack()
  await expect(impatient.lent).rejects.toThrow()
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 })
  onTestFinished(() => void vi.useRealTimers())
  first.giveBack()
  await second.lent

  expect(await stateOf(second)).toEqual(fresh)
  const { timestamp } = await second.client.getBlock({ blockTag: 'pending' })
  expect(Math.abs(Number(timestamp) - Date.now() / 1000)).toBeLessThan(30)
  await expect(first.client.getChainId()).rejects.toThrow()
  await expect(
    borrowChain({ rpcUrl: first.url }, AbortSignal.timeout(5000), () => {}),
  ).rejects.toMatchObject({
    detail: 'Only a new thread can borrow a chain.',
  })
})

test("a run's thread is never listed, so no page can take it up and offer it to a wallet", async () => {
  const { run, contracts, backend, guest } = await open('g2')
  const ran = await run(bigSwap(contracts, { ...seed(), chain_id: 1 }))
  expect([ran.verdict, await backend.listSessions(guest.token)]).toEqual(['passed', []])
})
