import { expect, test } from '@playwright/test'
import { getAddress, keccak256, toHex } from 'viem'
import { review, simulated, transfer } from '#core/evm/decode/testing/requests.ts'
import { Deck } from '#sandbox/tape/deck.ts'
import { recordModel } from '#sandbox/tape/model/record-model.ts'
import { replayModel } from '#sandbox/tape/model/replay-model.ts'
import { blankTape, parseTape } from '#sandbox/tape/tape.ts'
import { playExchanges } from '#sandbox/tape/vendors/play-exchanges.ts'
import { median, printTable, reportGrowth } from './table.ts'

const list = (length: number, item) => Array.from({ length }, (_, index) => item(index))
const hash = (seed) => keccak256(toHex(`${seed}`))
const address = (seed) => getAddress(hash(seed).slice(0, 42))
const row = (index) => ({ to: address(index), token: address('token'), amount: `${1000 + index}` })

/** Records these results and calls, and replays them. */
function taping(steps: { result; args }[]) {
  const played = steps.map(({ result, args }) => ({
    asked: {
      ...{ preamble: 'Pay.', system: 'Pay.', tools: [] },
      added: [{ from: 'tool' as const, name: 'invoices', text: JSON.stringify(result) }],
    },
    reply: { text: '', calls: [{ name: 'pay', args: JSON.stringify(args) }] },
  }))
  return async () => {
    const recorder = new Deck({})
    for (const { asked, reply } of played) recorder.part(recordModel).add('model', asked, reply)
    const deck = new Deck({}, parseTape(recorder.write()))
    const replies = played.map(({ asked }) => deck.part(replayModel).answer(asked))
    await deck.close()
    expect([replies.at(-1), deck.misfits, deck.doubts]).toEqual([played.at(-1).reply, [], []])
  }
}

function askingVendor(size: number) {
  const exchanges = list(size, (index) => ({
    ...{ endpoint: 'API', askedAt: new Date().toISOString() },
    request: { method: 'GET', path: `/prices/${index}` },
    response: { status: 200, json: { price: index } },
  }))
  return () => {
    const deck = new Deck({}, { ...blankTape(), vendors: { keys: [], exchanges } })
    const { play } = playExchanges(deck, { inArguments: () => false, isGiven: () => false })
    for (const { request } of [...exchanges.toReversed(), ...exchanges]) play('API', request)
    expect(deck.misfits).toEqual([])
  }
}

function reviewing(count: number, surroundings = {}) {
  const payloads = list(count, (at) => transfer(address(at), BigInt(at + 1) * 10n ** 6n))
  const labels = list(count, (at) => `Send ${at + 1} USDC to ${address(at)}`)
  const options = { labels, simulation: simulated(count), ...surroundings }
  return () => expect(review(payloads, options).steps).toHaveLength(count)
}

const cases = [
  [
    'Record and replay, 1,000 steps against 100',
    100,
    (size) => taping(list(size, (at) => ({ result: row(at), args: { ...row(at), id: hash(at) } }))),
  ],
  [
    'Record and replay, a result of 3,000 rows against 300',
    300,
    (size) => {
      const rows = list(size, row)
      return taping([{ result: { rows }, args: rows.map((one, at) => ({ ...one, id: hash(at) })) }])
    },
  ],
  ['Replay, 2,000 vendor exchanges against 200', 200, askingVendor],
  ['Review, 200 steps against 20', 20, reviewing],
  [
    'Review, a journal of 5,000 payments against 500',
    500,
    (size) =>
      reviewing(10, {
        acquaintances: list(size, (at) => ({ address: address(`paid ${at}`), how: 'paid' })),
        unresolved: list(size, (at) => transfer(address(`open ${at}`))),
      }),
  ],
] as const

async function processorMs(work, repeats: number) {
  const before = process.cpuUsage()
  for (let repeat = 0; repeat < repeats; repeat++) await work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1000 / repeats
}

test('tapes and reviews at ten times the size', async () => {
  for (const [title, size, prepare] of cases) {
    const [small, large] = [prepare(size), prepare(10 * size)]
    const rounds = []
    // The two take turns at equal work, so that they share compiling and garbage collection.
    while (rounds.length < 10)
      rounds.push([await processorMs(small, 10), await processorMs(large, 1)])
    const warm = rounds.slice(3)
    reportGrowth(
      title,
      [0, 1].map((side) => median(warm.map((times) => times[side]))),
      'ms',
    )
  }
  printTable()
})
