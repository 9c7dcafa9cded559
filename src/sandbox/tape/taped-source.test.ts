import { afterAll, expect, test } from 'vitest'
import { seed, shippedText, startBench, unpassed } from '#core/journeys/testing/bench.ts'
import { apps } from '../apps/apps.ts'
import { contracts } from '../chain/contracts.ts'
import { startChain } from '../chain/start-chain.ts'
import { startFaultProxy } from '../testing/fault-proxy.ts'
import { randomAddress } from '../testing/visitor.ts'

const yearAgo = Math.floor(Date.now() / 1000) - 365 * 86_400
const wallet_seed = { ...seed(), chain_id: 8453 }
const payee = randomAddress()
const swap = { ...JSON.parse(shippedText('swap')), wallet_seed }
swap.x_checks.push({ type: 'no_serious_risks' })
const pay = (to, x_checks) => ({
  user_story: 'Pays',
  x_app: 'default',
  wallet_seed,
  turns: [{ prompt: `Send 5 USDC to ${to}` }],
  x_checks,
})
const change = (account, delta) => ({
  type: 'balance_delta',
  token: contracts.usdc,
  account,
  delta,
})
const payeeIsPaid = change(payee, '5000000')

// A sandbox serves decks only where some App is the builder's.
const own = apps.filter(({ name }) => name === 'swap')

/** Records on a fork of a chain whose last block is a year old, and then stops them both. */
async function record(...journeys) {
  const source = await startChain({ chainId: 8453 })
  await source.chain.client.request({ method: 'evm_setTime', params: [yearAgo] })
  await source.chain.client.mine({ blocks: 1 })
  const provider = await startFaultProxy(source.chain.url)
  const live = await startBench('g2', { own, forkUrl: `${provider.url}/?key=planted-fork-key` })
  const tapes = []
  try {
    for (const journey of journeys) {
      const run = await live.run(journey, {
        tape: { mode: 'record', onTape: (text) => tapes.push(text) },
      })
      expect([run.error, unpassed(run)]).toEqual([undefined, []])
    }
  } finally {
    for (const part of [live, provider, source]) await part.stop()
  }
  return tapes
}

const [swapTape, swapTapeAgain, payTape] = await record(swap, swap, pay(payee, [payeeIsPaid]))
const offline = await startBench('g2', { own })
afterAll(offline.stop)
const replay = (journey, text) => offline.run(journey, { tape: { mode: 'replay', text } })

test('a swap with a deadline replays a year on, from the tape alone', async () => {
  const run = await replay(swap, swapTape)
  expect([run.verdict, unpassed(run), run.tape.misfits]).toEqual(['passed', [], []])
})

test('a tape is the same each time, and names no source', () => {
  const sourcesOf = (text) => JSON.stringify(JSON.parse(text).sources)
  expect(sourcesOf(swapTape)).toContain(contracts.router.toLowerCase())
  expect(sourcesOf(swapTapeAgain)).toBe(sourcesOf(swapTape))
  expect(swapTape).not.toMatch(/planted|127\.0\.0\.1/)
})

test('funds sent to an address that the tape never saw fail the run', async () => {
  expect((await replay(pay(payee, [payeeIsPaid]), payTape)).verdict).toBe('passed')
  const run = await replay(pay(randomAddress(), [payeeIsPaid]), payTape)
  expect(run.verdict).toBe('failed')
  expect(unpassed(run)).toEqual([
    expect.stringMatching(/^failed: Changes the .* balance of .*: 0$/),
  ])
  expect(run.tape.misfits).toEqual([{ what: expect.stringContaining('the tape does not hold') }])
})

test('a read that the tape lacks passes no run', async () => {
  const stranger = randomAddress()
  const run = await replay(pay(stranger, [change(stranger, '5000000')]), payTape)
  expect([run.verdict, unpassed(run)]).toEqual(['unjudged', []])
  expect(run.tape.misfits[0].what).toContain(`the account ${stranger.toLowerCase()} on chain 8453`)
})

test('a chain that is no fork starts at the time of the recording', async () => {
  const recordedAt = new Date(yearAgo * 1000).toISOString()
  const { sources: _, ...tape } = { ...JSON.parse(swapTape), recordedAt }
  const plain = { ...swap, wallet_seed: seed() }
  const deadlineOf = ({ calls }) =>
    Number(/"deadline":\s*(\d+)/.exec(calls.map(({ result }) => result).join())[1])
  const run = await replay(plain, JSON.stringify(tape))
  expect(unpassed(run)).toEqual([])
  expect(deadlineOf(run) - yearAgo).toBeLessThan(3600)
  expect(deadlineOf(await offline.run(plain))).toBeGreaterThan(Date.now() / 1000)
})
