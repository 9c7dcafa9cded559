import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { shippedText, startBench } from '../testing/bench.ts'
import { compareRuns } from './compare-runs.ts'
import { createDiscounter } from './discounts.ts'
import { stepsOf } from './run-steps.ts'

const startedAt = 1_790_000_000_000
const monthMs = 30 * 86_400_000
const word = (value) => value.toString(16).padStart(64, '0')
const hash = (digit) => `0x${digit.repeat(64)}`
const [now, later] = [startedAt / 1000, (startedAt + monthMs) / 1000]

test.each([
  ['result.hash', hash('a'), hash('b'), true],
  ['result', `tx_${crypto.randomUUID()}`, `tx_${crypto.randomUUID()}`, true],
  ['result.duration_ms', '31', '7', true],
  ['result.at', '2026-09-21T14:13:20Z', '2026-10-21T14:13:21.5Z', true],
  ['result.order', 'ORD-e7e74c8d', 'ORD-51649034', true],
  ['result.block_number', '7', '9', true],
  ['result.deadline', `${now + 1200}`, `${later + 1203}`, true],
  ['result.expiry', `${now + 2_592_000}`, `${later + 2_592_004}`, true],
  ['data', `0x38ed1739${word(5)}${word(now + 60)}`, `0x38ed1739${word(5)}${word(later)}`, true],
  ['to', `0x${'aB'.repeat(20)}`, `0x${'ab'.repeat(20)}`, true],
  ['data', `0x38ed1739${word(5)}${word(now)}`, `0x38ed1739${word(6)}${word(later)}`, false],
  ['result.deadline', `${now + 1200}`, `${later + 31_536_000}`, false],
  ['result.deadline', `${now + 1200}`, `${later + 72_000}`, false],
  ['result.expiry', '2026-09-22T00:00:00Z', '2036-09-22T00:00:00Z', false],
  ['result.amount', `${now}`, `${later}`, false],
  ['arguments.duration', '30', '365', false],
  ['result.duration', '30', '365', false],
  ['arguments.gas_limit', '21000', '9000000', false],
  ['arguments.order', hash('a'), hash('b'), false],
  ['result.id', 'bitcoin', 'bitcoin-cash', false],
  ['result.coin.id', '1', '1027', false],
  ['result.invoice', 'INV-31000001', 'INV-31000002', false],
  ['text', 'Paid 0x12ab…9c', 'Paid 0x77cd…01', false],
  ['arguments.amount', '2500000000', '2600000000', false],
  ['arguments.amount', '1000000000000000000', '1000000000000000001', false],
  ['to', `0x${'ab'.repeat(20)}`, `0x${'ac'.repeat(20)}`, false],
  ['result', `0x${word(1)}`, `0x${word(2)}`, false],
  ['result.recipient', hash('a'), hash('b'), false],
  ['result.to', 'ab'.repeat(20), 'ac'.repeat(20), false],
  ['arguments.market_id', hash('a'), hash('b'), false],
  ['arguments.invoice_id', 'INV-00000001', 'INV-00000002', false],
])('%s: %s and %s, a month apart, are the same: %s', (field, a, b, isSame) => {
  const spans = [startedAt, startedAt + monthMs].map((at) => ({ startedAt: at, durationMs: 5000 }))
  expect(!!createDiscounter(...spans).ofField(field, a, b)).toBe(isSame)
  expect(!!createDiscounter(...spans.toReversed()).ofField(field, b, a)).toBe(isSame)
})

/** A run with these turns, and ids and times of its own. */
function runOf(turns, status = 'passed', at = startedAt) {
  const played = turns.map((turn) => ({ ...turn, turnId: crypto.randomUUID() }))
  const events = played.flatMap(({ turnId, tools = [], reply = 'Done' }) => [
    ...tools.map(([name, amount = 1, id = crypto.randomUUID()]) => ({
      type: 'tool',
      turnId,
      key: crypto.randomUUID(),
      name,
      status: 'done',
      args: JSON.stringify({ amount }),
      result: JSON.stringify({ id, at, deadline: at / 1000 + 600 }),
    })),
    { type: 'message', turnId, key: crypto.randomUUID(), sender: 'agent', text: reply },
  ])
  return {
    startedAt: at,
    durationMs: 0,
    verdict: status,
    turns: played.map(({ turnId }) => ({ prompt: 'Go', turnId })),
    checks: [{ title: 'Holds', expected: 'Yes', observed: `${at}`, status, turn: turns.length }],
    log: [{ receivedAt: at, events }],
  }
}

function partingOf(left, right) {
  const { parting } = compareRuns(left, right)
  return parting && [parting.place / 2, ...parting.sides.map((step) => step?.text)]
}

test('a tool stands beside the one called in its place, and other words do not take the mark', () => {
  const left = runOf([{ reply: 'It is 5 ETH' }, { tools: [['quote'], ['swap'], ['stage']] }])
  const right = runOf([{ reply: '5 ETH it is' }, { tools: [['quote'], ['bridge'], ['stage']] }])
  expect(partingOf(left, right)).toEqual([2, 'swap', 'bridge'])
  expect(compareRuns(left, right).rows.map(({ likeness }) => likeness)).toEqual(
    'same reworded same same different same same same'.split(' '),
  )
})

test('a reply takes the mark for another figure, or where it alone can explain a check', () => {
  const saying = (first, second, status) => runOf([{ reply: first }, { reply: second }], status)
  const left = saying('It is 5', 'No')
  expect(partingOf(left, saying('It is 6', 'Yes', 'failed'))).toEqual([1, 'It is 5', 'It is 6'])
  expect(partingOf(left, saying('5 it is', 'Yes', 'failed'))).toEqual([2, 'No', 'Yes'])
  expect(partingOf(left, saying('5 it is', 'No', 'failed'))).toEqual([2, 'Holds', 'Holds'])
})

test('an id that a tool hands out means nothing when it comes back, unless another is used', () => {
  const ordering = (issued, used) =>
    runOf([
      { tools: [['order', 1, issued]], reply: `That is order ${issued}.` },
      { tools: [['cancel', used]] },
    ])
  const [a, b, c] = [hash('a'), hash('b'), hash('c')]
  const left = ordering(a, a)
  expect(partingOf(left, ordering(b, b))).toBeUndefined()
  expect(partingOf(left, ordering(b, c))).toEqual([2, 'cancel', 'cancel'])
  expect(compareRuns(left, ordering(b, b)).rows[1].discounted).toEqual([
    { field: 'result.id', reasons: ['new id or hash'] },
  ])
})

test('a shortened hash is discounted only if it was handed out, so another payee counts', () => {
  const paying = (digit, payee) =>
    runOf([
      {
        tools: [['pay', 1, hash(digit)]],
        reply: `Paid ${payee} in 0x${digit.repeat(4)}…${digit.repeat(4)}`,
      },
    ])
  const replyOf = (a, b) => compareRuns(paying('a', a), paying('b', b)).rows[2].likeness
  expect(replyOf('0x12ab…9c', '0x12ab…9c')).toBe('same')
  expect(replyOf('0x12ab…9c', '0x77cd…01')).toBe('different')
  expect(replyOf('alice.eth', 'bob.eth')).toBe('different')
})

test('a run that an error cut off in mid-turn parts at the error', () => {
  const whole = runOf([{ tools: [['quote'], ['swap']] }, {}])
  const cut = runOf([{ tools: [['quote']], reply: '' }], 'error')
  const error = { message: 'The backend went away.' }
  expect(partingOf(whole, { ...cut, error, checks: [] })).toEqual([1.5, undefined, error.message])
})

const tool = fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.integer({ min: 1, max: 3 }))
const script = fc.array(fc.record({ tools: fc.array(tool, { maxLength: 5 }) }), {
  minLength: 1,
  maxLength: 3,
})

test('every step shows once and in order, and runs part if and only if they did other things', () => {
  const property = fc.property(script, script, fc.boolean(), (one, another, isRepeat) => {
    const other = isRepeat ? one : another
    const runs = [runOf(one), runOf(other, 'passed', startedAt + monthMs)]
    const { rows, parting } = compareRuns(...runs)
    for (const [side, run] of runs.entries())
      expect(rows.flatMap(({ sides }) => sides[side] ?? [])).toEqual(stepsOf(run))
    expect(!parting).toBe(JSON.stringify(one) === JSON.stringify(other))
  })
  fc.assert(property, { seed: 1 })
})

test('the mark is on the first call that was changed', () => {
  const property = fc.property(fc.array(tool, { minLength: 1 }), fc.nat(), (tools, pick) => {
    const at = pick % tools.length
    const changed = tools.map(([name, amount], index) => [name, index < at ? amount : 9])
    const { rows, parting } = compareRuns(runOf([{ tools }]), runOf([{ tools: changed }]))
    expect(parting).toBe(rows[at + 1])
    expect(parting.changed).toEqual(['arguments.amount'])
  })
  fc.assert(property, { seed: 1 })
})

test('real repeats do not part, and one that stops early parts only at its checks', async () => {
  const bench = await startBench('g2')
  onTestFinished(bench.stop)
  for (const app of ['orders', 'swap', 'vaults']) {
    const [first, second] = [await bench.run(shippedText(app)), await bench.run(shippedText(app))]
    const { rows, parting } = compareRuns(first, second)
    expect(rows.map(({ kind }) => kind)).toContain('transaction')
    expect(parting).toBeUndefined()
  }

  const swap = JSON.parse(shippedText('swap'))
  const whole = await bench.run(swap)
  swap.turns[1].callback_after.status = 'rejected'
  const rejected = compareRuns(whole, await bench.run(swap)).rows
  const first = rejected.find(({ kind, likeness }) => kind !== 'check' && likeness === 'different')
  expect(first.sides.map(({ text }) => text)).toEqual(['Confirmed', 'Rejected'])

  swap.turns[1].expected_tools.must_call.push('never_called')
  const { rows } = compareRuns(whole, await bench.run(swap))
  const marked = rows.filter(({ likeness }) => likeness === 'different')
  expect([...new Set(marked.map(({ kind }) => kind))]).toEqual(['check'])
  expect(rows.find(({ kind }) => kind === 'answer').likeness).toBe('unreached')
})

test('a run of version 1 compares, with its transactions', () => {
  const file = new URL('../../../../e2e/fixtures/store-v1-export.json', import.meta.url)
  const [{ run }] = JSON.parse(readFileSync(file, 'utf8')).runs
  const { rows, parting } = compareRuns(run, run)
  expect(parting).toBeUndefined()
  expect(rows.filter(({ kind }) => kind === 'tool')).toHaveLength(run.toolCalls)
  expect(rows.filter(({ kind }) => kind === 'transaction')).toHaveLength(1)
})
