import fc from 'fast-check'
import { parseEther } from 'viem'
import { expect, test } from 'vitest'
import { cardsOf } from '../../thread/cards.ts'
import { serviceFeeStep } from '../../thread/service-fee.ts'
import { activeTurn } from '../../thread/thread.ts'
import { ThreadLog } from '../../thread/thread-log.ts'
import { SnapshotReader, snapshotSchema } from './snapshot-reader.ts'

const me = `0x${'1'.repeat(40)}`
const record = {
  chain_id: 8453,
  from: me,
  to: `0x${'2'.repeat(40)}`,
  value: '5000',
  data: '0x',
  label: 'Pay',
}
const user = (content) => ({ sender: 'user', content })
const agent = (content) => ({ sender: 'agent', content })
const tool = (result) => ({
  sender: 'agent',
  content: '',
  tool_result: ['A topic', JSON.stringify(result)],
})
const staged = tool({ pending_tx_id: 1, status: 'pending_approval' })
const committed = tool({ status: 'pending_approval', tx_ids: [1] })
const echo = (payload) => ({
  sender: 'system',
  content: `Response of system endpoint: ${JSON.stringify({ type: 'wallet:tx_complete', payload: { pending_tx_ids: [1], ...payload } })}`,
})

function follow(log = new ThreadLog()) {
  const reader = new SnapshotReader()
  return {
    log,
    read(messages, rest = {}) {
      const { events } = reader.read(snapshotSchema.parse({ messages, user_state: {}, ...rest }))
      log.apply([{ receivedAt: 0, events }])
      const steps = [...log.thread.steps.values()].map((step) => ({
        type: 'step',
        step: reader.pendingList.current(step),
        direct: true,
      }))
      log.apply([{ receivedAt: 0, events: steps }])
      return cardsOf(log.thread).map(({ state }) => state)
    },
  }
}

const { chain_id: chainId, ...unchained } = record

test.each([
  { pending_txs: { 1: record } },
  { pending: { evm_txs: { 1: { ...record, value: '0x1388', chain_id: '0x2105' } } } },
  { pending: { evmTxs: { 1: { ...unchained, chainId } } } },
  { evm: [{ address: me, chainId }], pending: { evmTxs: { 1: { to: record.to, value: 5000 } } } },
])('reads the same transaction from %j', (user_state) => {
  const { log, read } = follow()
  expect(read([user('Pay'), staged], { user_state })).toEqual(['Staged'])
  expect(cardsOf(log.thread)[0].batch).toEqual({
    chainId,
    from: me,
    calls: [{ to: record.to, value: 5000n, data: '0x' }],
  })
})

const pending = { user_state: { pending_txs: { 1: record } } }
const request = {
  system_events: [
    { InlineCall: { type: 'wallet_tx_request', payload: { args: { tx_ids: [1] } } } },
  ],
}

test('a request is known from its event, or from the transcript when another reader drained that', () => {
  expect(follow().read([user('Pay'), staged], { ...pending, ...request })).toEqual(['Ready'])
  expect(follow().read([user('Pay'), staged, committed], pending)).toEqual(['Ready'])
  expect(follow().read([user('Pay'), staged, committed], { ...pending, ...request })).toEqual([
    'Ready',
  ])
})

test('a number that is used again is a new transaction, which nobody has asked for yet', () => {
  const { read } = follow()
  const paid = [
    user('Pay'),
    staged,
    committed,
    echo({ status: 'success', txHash: `0x${'a'.repeat(64)}` }),
  ]
  read(paid.slice(0, 3), pending)
  expect(read(paid)).toEqual(['Confirmed'])
  expect(read([...paid, user('Again'), staged], pending)).toEqual(['Confirmed', 'Staged'])
})

test('what the backend drops is no longer offered', () => {
  const [requested, onlyStaged] = [follow(), follow()]
  requested.read([user('Pay'), staged, committed], pending)
  onlyStaged.read([user('Pay'), staged], pending)
  expect(requested.read([user('Pay'), staged, committed])).toEqual(['Expired'])
  expect(onlyStaged.read([user('Pay'), staged])).toEqual(['Discarded'])
})

test('a transaction that is already in flight is never offered', () => {
  const user_state = { pending_txs: { 1: { ...record, current_lifecycle: 'inflight' } } }
  expect(follow().read([user('Pay'), staged, committed], { user_state })).toEqual(['Unknown'])
})

test('an error fails the turn, even with a message left streaming', () => {
  const { log, read } = follow()
  read([user('Hi'), { ...agent('Hel'), is_streaming: true }], {
    system_events: [{ SystemError: 'Boom' }],
  })
  expect([...log.thread.turns.values()]).toMatchObject([
    { state: 'failed', entries: [{ text: 'Hi' }, { text: 'Hel' }, { text: 'Boom' }] },
  ])
})

test('any run of polls and reloads gives the thread that one late read gives', () => {
  const script = [
    user('Pay'),
    agent('Sure'),
    staged,
    committed,
    agent(''),
    echo({ status: 'failed', error: 'Declined' }),
    agent('Fine'),
    user('Bye'),
    agent('Bye'),
  ]
  const shape = ({ thread }) =>
    [...thread.turns.values()].map(({ state, entries }) => [state, entries.map(({ key }) => key)])
  const whole = follow()
  whole.read(script)
  fc.assert(
    fc.property(
      fc.array(
        fc.record({
          upTo: fc.integer({ min: 1, max: script.length }),
          reloads: fc.boolean(),
          is_processing: fc.boolean(),
        }),
      ),
      (polls) => {
        let tab = follow()
        for (const { upTo, reloads, is_processing } of polls.toSorted((a, b) => a.upTo - b.upTo)) {
          if (reloads) tab = follow(tab.log)
          tab.read(script.slice(0, upTo), { is_processing })
        }
        tab.read(script)
        expect(shape(tab.log).map(([, keys]) => keys)).toEqual(
          shape(whole.log).map(([, keys]) => keys),
        )
        expect(activeTurn(tab.log.thread)).toBeUndefined()
      },
    ),
    { seed: 4, numRuns: 500 },
  )
})

test('a service fee above the cap is not offered', () => {
  const { log, read } = follow()
  read([user('Pay'), staged, committed], pending)
  const feeOf = (amount) =>
    serviceFeeStep(cardsOf(log.thread)[0].request, {
      backend: { isFeePayable: true, fee: { recipient: me, amount } },
    })
  expect(feeOf(parseEther('0.05')).payload).toMatchObject({ to: me, value: parseEther('0.05') })
  expect(feeOf(parseEther('0.05') + 1n)).toBeUndefined()
})

test.each([
  ['during', true, 'failed'],
  ['after', false, 'complete'],
])('an error %s one turn does not fail the next', (_, is_processing, first) => {
  const { log, read } = follow()
  const earlier = [user('One'), agent('Done')]
  read(earlier, { is_processing })
  read(earlier, { is_processing, system_events: [{ SystemError: 'The model is down' }] })
  read([...earlier, user('Two'), agent('Done')])
  expect([...log.thread.turns.values()].map(({ state }) => state)).toEqual([first, 'complete'])
})
