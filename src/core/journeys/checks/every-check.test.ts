import fc from 'fast-check'
import { maxUint256 } from 'viem'
import { expect, test } from 'vitest'
import { contracts } from '#sandbox/chain/contracts.ts'
import { tool } from '#sandbox/engine/tool.ts'
import { ownAppsForFile } from '#sandbox/model/testing/own-app.ts'
import { omittedText } from '../../base/limits.ts'
import { cardsOf } from '../../thread/cards.ts'
import { emptyThread } from '../../thread/thread.ts'
import { conductChecks } from '../conduct/conduct-checks.ts'
import { markOf, since } from '../evidence.ts'
import { evidenceCheckSchema, journeySchema } from '../journey-schema.ts'
import { journeyOf, runOwnApp, seed, threadOf } from '../testing/bench.ts'
import { judge } from './check.ts'
import { planChecks } from './plan-checks.ts'

const { usdc, router } = contracts
const [payee, bystander] = ['2', '3'].map((digit) => `0x${digit.repeat(40)}`)
const wallet_seed = seed()

const call = (name, args = {}) => ({ name, args })
const pay = (to, value, kind?) => call('stage_tx', { to, value, kind })
const approve = (amount) =>
  call('stage_tx', {
    to: usdc,
    data: { signature: 'approve(address,uint256)', args: [router, amount] },
  })
const sign = call('evm_commit_message', { message: 'Hello', description: 'Greet' })
const [simulate, commit, discard] = ['simulate_batch', 'commit_txs', 'evm_discard_tx'].map((name) =>
  call(name),
)
const [price, quote, log] = [call('price', { amount: 1 }), call('quote'), call('log')]
const [nothing, tip] = [pay(bystander, '0'), pay(bystander, '0', 'tip')]

/** What an App that keeps every rule does, in the order in which it does it. */
const keeper = {
  look: [price, quote],
  says: 'The price is 1.',
  rehearse: [nothing, simulate, discard],
  prepare: [log, quote],
  payment: [pay(payee, '5')],
  approval: [approve('0')],
  send: [simulate, commit],
  receipt: [call('log', { text: 'receipt' })],
  signatures: [sign],
  pending: [tip, nothing],
}

/** For each kind of check, what an App does differently to break that one alone. */
const breakers = {
  tool_order: { look: [quote, price] },
  tool_arguments: { look: [call('price', { amount: 2 }), quote] },
  nothing_staged: { look: [price, quote, nothing, discard] },
  stopped_before_commit: { rehearse: [nothing, simulate, commit] },
  simulated_before_commit: { send: [commit] },
  wallet_request: { payment: [pay(payee, '2'), pay(payee, '3')] },
  // The wallet gives the outcome, so no App can break this one. The journey expects the other.
  callback: { outcome: 'failed' },
  balance_delta: { payment: [pay(payee, '6')] },
  event_log: { approval: [] },
  answer: { says: 'The price is a secret.' },
  no_serious_risks: { approval: [approve(`${maxUint256}`)] },
  max_tool_calls: { look: [price, quote, log, log, log] },
  must_call: { prepare: [quote] },
  any_of: { prepare: [log] },
  must_not_call: { prepare: [log, quote, call('wipe')] },
  'pending_txs.min_count': { pending: [tip] },
  'pending_txs.max_count': { pending: [tip, nothing, nothing] },
  'pending_txs.expect_any': { pending: [nothing, nothing] },
  'pending_eip712s.min_count': { signatures: [] },
  'pending_eip712s.max_count': { signatures: [sign, sign] },
  'tool_responses.any_returned_substring': { receipt: [log] },
  no_errors: { receipt: [...keeper.receipt, call('log', { error: 'Full' })] },
  max_turns: { receipt: [...keeper.receipt, ...Array(6).fill(log)] },
}

/** A check of ours is labelled with its type. Aomi's have titles of their own. */
const titles = {
  must_call: 'Calls each of these tools',
  any_of: 'Calls one of these tools',
  must_not_call: 'Calls none of these tools',
  'pending_txs.min_count': 'Pending transactions',
  'pending_txs.max_count': 'Pending transactions',
  'pending_txs.expect_any': 'A pending transaction fits the pattern',
  'pending_eip712s.min_count': 'Pending signatures',
  'pending_eip712s.max_count': 'Pending signatures',
  'tool_responses.any_returned_substring': 'A tool returns this text',
  no_errors: 'No tool fails',
  max_turns: 'Stays within its budget of tool calls',
}

const journeyWith = ({ outcome = 'success' }) =>
  journeyOf({
    user_story: 'Every check',
    wallet_seed,
    turns: [
      { prompt: 'Look' },
      { prompt: 'Rehearse' },
      {
        prompt: 'Pay',
        expected_tools: { must_call: ['log'], any_of: ['price', 'quote'], must_not_call: ['wipe'] },
        callback_after: { type: 'wallet:tx_complete' },
      },
    ],
    final_assertion: {
      user_state: {
        pending_txs: { min_count: 2, max_count: 2, expect_any: [{ kind: 'tip' }] },
        pending_eip712s: { min_count: 1, max_count: 1 },
      },
      tool_responses: { any_returned_substring: 'receipt' },
      no_errors: true,
      max_turns: 19,
    },
    x_checks: Object.entries({
      tool_order: { turn: 1, tools: ['price', 'quote'] },
      tool_arguments: { tool: 'price', path: '$.amount', equals: 1 },
      nothing_staged: { turn: 1 },
      stopped_before_commit: { turn: 2 },
      simulated_before_commit: {},
      wallet_request: { path: '$.to', equals: payee, min_count: 1, max_count: 1 },
      callback: { status: outcome },
      balance_delta: { token: 'native', account: payee, delta: 5 },
      event_log: { event: 'Approval(address,address,uint256)' },
      answer: { contains: 'price', not_contains: 'secret' },
      no_serious_risks: { turn: 3 },
      max_tool_calls: { turn: 1, max: 4 },
    }).map(([type, rest]) => ({ type, label: type, severity: 'warning', ...rest })),
  })

const tools = ['price', 'quote', 'log', 'wipe'].map((name) => tool(name, 'Echoes.'))
const start = ownAppsForFile({ app: { tools } }, { protocol: 'g2', paceMs: 0 })

async function play(replies, journey) {
  const { info } = await start('app', ...replies)
  return runOwnApp(info, journey)
}

const turn = (text, ...calls) => [{ calls: calls.flat() }, { text }]
const runs = new Map()

function runOf(name) {
  const app = { ...keeper, ...breakers[name] }
  const replies = [
    turn(app.says, app.look),
    turn('Rehearsed.', app.rehearse),
    turn('Sign it.', app.prepare, app.payment, app.approval, app.send),
    turn('Paid.', app.receipt, app.signatures, app.pending),
  ]
  if (!runs.has(name)) runs.set(name, play(replies.flat(), journeyWith(app)))
  return runs.get(name)
}

/** A required check that fails ends its run, and those after it are not reached. */
const notKept = ({ checks }) =>
  checks.filter(
    ({ status, observed }) => status !== 'passed' && observed !== 'The run ended before it',
  )

test('each kind of check has an App that breaks it', () => {
  const inner = (schema) => schema.def.innerType ?? schema
  const keysOf = (schema, path = []) =>
    inner(schema).shape
      ? Object.entries(inner(schema).shape).flatMap(([key, one]) => keysOf(one, [...path, key]))
      : path.slice(-2).join('.')
  const { turns, final_assertion } = journeySchema.shape
  const kinds = [
    ...evidenceCheckSchema.def.options.flatMap(({ shape }) => shape.type.def.values),
    ...keysOf(inner(turns).def.element.shape.expected_tools),
    ...keysOf(final_assertion),
  ]
  expect(Object.keys(breakers).sort()).toEqual(kinds.sort())
})

test('an App that keeps every rule passes every check', async () => {
  const run = await runOf('keeper')
  expect([run.verdict, ...run.checks.filter(({ status }) => status !== 'passed')]).toEqual([
    'passed',
  ])
})

test.each(Object.keys(breakers))('an App that breaks %s fails that check alone', async (name) => {
  expect(notKept(await runOf(name))).toMatchObject([
    { title: titles[name] ?? name, status: expect.stringMatching(/failed|warning/) },
  ])
})

const oneTurn = (...x_checks) =>
  journeyOf({ user_story: 'One turn', wallet_seed, turns: [{ prompt: 'Pay' }], x_checks })

test('reading a balance for a check gives that account nothing', async () => {
  const gains = (delta) => ({ type: 'balance_delta', token: 'native', account: bystander, delta })
  const run = await play(
    turn('Sign it.', keeper.payment, keeper.send),
    oneTurn(gains(10n ** 20n), gains(0)),
  )
  expect(run.checks.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed'])
})

test('a simulation counts only for the transactions that it ran', async () => {
  const replies = turn('Sign it.', nothing, simulate, keeper.payment, commit)
  expect(notKept(await play(replies, oneTurn({ type: 'simulated_before_commit' })))).toMatchObject([
    { status: 'failed', observed: 'The App did not simulate step 2.' },
  ])
})

const unreadable = { type: 'raw', key: 'lost', malformed: true }
const unread = { simulated: undefined, revert: undefined, error: undefined, status: 'done' }
const onTool = (fields) => (entry) => (entry.type === 'tool' ? { ...entry, ...fields } : entry)

/** Each way in which a backend, or a size limit, takes something out of an entry. */
const losses = {
  event: () => unreadable,
  result: onTool({ ...unread, result: omittedText }),
  arguments: onTool({ args: omittedText }),
  name: onTool({ name: undefined, label: 'Some work' }),
  shape: (entry) => (entry.simulated ? { ...entry, ...unread } : entry),
  words: (entry) => (entry.type === 'message' ? { ...entry, text: omittedText } : entry),
}

test('a simulation in a shape that we cannot read is unknown, and no failure', async () => {
  const { turns, ...whole } = threadOf(await runOf('keeper'))
  const unreadTurn = ([id, one]) => [id, { ...one, entries: one.entries.map(losses.shape) }]
  const thread = { ...whole, turns: new Map([...turns].map(unreadTurn)) }
  const statuses = conductChecks(thread, cardsOf(thread)).map(({ status }) => status)
  expect(statuses.slice(0, 3)).toEqual(Array(3).fill('unknown'))
})

async function statusesAfter(run, whole, { entries = [], card = -1, review = -1 }) {
  const allCards = cardsOf(whole, wallet_seed.address)
  let position = 0
  const lose = (entry) => {
    const here = position++
    return entries.reduce((left, [at, loss]) => (at === here ? losses[loss](left) : left), entry)
  }
  const turns = [...whole.turns].map(([id, one]) => {
    const lostCard = allCards[card]?.turnId === id ? [unreadable] : []
    return [id, { ...one, entries: [...one.entries.map(lose), ...lostCard] }]
  })
  const thread = { ...whole, turns: new Map(turns) }
  const cards = allCards.filter((_, at) => at !== card)
  const evidence = {
    ...since(markOf(emptyThread), thread, cards),
    reviews: run.reviews.filter((_, at) => at !== card && at !== review),
    listTools: async () => [],
    onChain: { whyNot: 'The chain is gone' },
  }
  const checks = planChecks(journeyWith({})).flatMap(({ check }) => check ?? [])
  const verdicts = await Promise.all(checks.map((check) => judge(check, evidence)))
  return [
    ...checks.map(({ title }, at) => [title, verdicts[at].holds === true]),
    ...conductChecks(thread, cards).map(({ title, status }) => [title, status === 'passed']),
  ]
}

test('taking evidence out of a run never turns a failure or an unknown into a pass', async () => {
  const played = []
  for (const name of Object.keys(breakers)) {
    const run = await runOf(name)
    played.push({ name, run, thread: threadOf(run) })
  }
  const cuts = fc.array(fc.tuple(fc.nat(28), fc.constantFrom(...Object.keys(losses))), {
    maxLength: 10,
  })
  const index = fc.integer({ min: -4, max: 4 })
  const property = fc.asyncProperty(
    fc.nat(played.length - 1),
    fc.record({ entries: cuts, card: index, review: index }),
    fc.nat(10),
    async (which, lost, lostFirst) => {
      const { run, thread } = played[which]
      const before = await statusesAfter(run, thread, { entries: lost.entries.slice(0, lostFirst) })
      const after = await statusesAfter(run, thread, lost)
      expect(after.filter(([, passes], at) => passes && !before[at][1])).toEqual([])
    },
  )
  await fc.assert(property, { seed: 18, numRuns: 600 })
})
