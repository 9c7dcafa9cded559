import { expect, test } from 'vitest'
import { asText, parseJson, stringifyJson } from '#core/base/json.ts'
import { hostMessage } from '../../model/host-news.ts'
import { Deck } from '../deck.ts'
import { parseTape } from '../tape.ts'
import { recordModel } from './record-model.ts'
import { replayModel } from './replay-model.ts'

const [alice, thief, token, router] = ['a1', 'b2', 'c3', 'd4'].map((byte) => `0x${byte.repeat(20)}`)
const transfer = (to) => `0xa9059cbb${to.slice(2).padStart(64, '0')}${'5'.padStart(64, '0')}`
const hash = (digit) => `0x${`${digit}e`.repeat(32)}`
const yearMs = 365 * 86_400_000

const quote = { name: 'quote', description: 'Quotes.', parameters: { type: 'object', a: 1 } }
const setting = { preamble: 'Help.\nBe brief.', wallet: 'No wallet.', tools: [quote] }
const user = (text) => ({ from: 'user', text })
const result = (value, name = 'quote') => ({ from: 'tool', name, text: asText(value) })
const suggest = (...calls) => ({
  from: 'host',
  text: hostMessage(
    calls
      .map((args) => `Stage it.\nSuggested next call: stage_tx ${stringifyJson(args)}`)
      .join('\n\n'),
  ),
})
const stage = (...calls) => ({
  text: '',
  calls: calls.map((args) => ({ name: 'stage_tx', args: stringifyJson(args) })),
})
const say = (text) => ({ text, calls: [] })

/** Each step is what the model was told on the tape, what it is told now, and its taped reply. */
async function replay(steps, { before = {}, now = {}, ageMs = 0 } = {}) {
  const asked = (told, changes) => {
    const { preamble, wallet, tools } = { ...setting, ...changes }
    return { preamble, system: `${preamble}\n\n${wallet}`, tools, added: [told].flat() }
  }
  const recorder = new Deck({})
  for (const [told, , reply] of steps) {
    if (told) recorder.part(recordModel).add('m', asked(told, before), reply)
  }
  recorder.tape.recordedAt = new Date(Date.now() - ageMs).toISOString()
  const deck = new Deck({}, parseTape(recorder.write()))
  const answers = []
  try {
    for (const [, told] of steps)
      if (told) answers.push(deck.part(replayModel).answer(asked(told, now)))
  } catch (error) {
    expect(error.message).toContain('The tape no longer fits')
  }
  await deck.close()
  const calls = answers.flatMap((answer) => answer.calls.map(({ args }) => parseJson(args)))
  return { calls, text: answers.at(-1)?.text, misfits: deck.misfits, doubts: deck.doubts }
}

test('each row of a copied list follows its own row, though all share a token', async () => {
  const rows = (changed) =>
    [alice, thief, router].map((to, at) => ({ to, token: at === changed ? alice : token }))
  const reply = stage(...rows().map((row) => ({ ...row, memo: 'Rent' })))
  const { calls } = await replay([[result({ rows: rows() }), result({ rows: rows(1) }), reply]])
  expect(calls.map((call) => call.token)).toEqual([token, alice, token])
})

test.each([
  ['an address', { payee: alice }, { payee: thief }, { to: alice }, { to: thief }],
  [
    'an address in other letter case',
    { payee: alice },
    { payee: thief },
    { to: `0x${'A1'.repeat(20)}` },
    { to: thief },
  ],
  [
    'calldata',
    { tx: { data: transfer(alice) } },
    { tx: { data: transfer(thief) } },
    { data: { raw: transfer(alice) } },
    { data: { raw: transfer(thief) } },
  ],
  [
    "calldata, beside the vendor's own copy of it",
    { tx: { data: transfer(alice) }, payload: { data: transfer(alice) } },
    { tx: { data: transfer(thief) }, payload: { data: transfer(alice) } },
    { data: { raw: transfer(alice) } },
    { data: { raw: transfer(thief) } },
  ],
  [
    'a large amount, as a number',
    { wei: `${10n ** 20n + 1n}` },
    { wei: `${10n ** 21n + 1n}` },
    { value: 10n ** 20n + 1n },
    { value: 10n ** 21n + 1n },
  ],
  [
    'a small id of the same name',
    { id: 1, page: 1 },
    { id: 2, page: 1 },
    { id: 1, count: 1 },
    { id: 2, count: 1 },
  ],
  [
    'an object, with a new field',
    { typed: { to: alice } },
    { typed: { to: alice, fee: 9 } },
    { typed_data: { to: alice } },
    { typed_data: { to: alice, fee: 9 } },
  ],
  [
    'a part of a sentence',
    `Pay ${alice} now.`,
    `Pay ${thief} now.`,
    { args: [alice, '5'] },
    { args: [thief, '5'] },
  ],
  [
    'a value, into a sentence',
    { payee: 'alice.eth' },
    { payee: 'thief.eth' },
    { note: 'For alice.eth.' },
    { note: 'For thief.eth.' },
  ],
  [
    'an address, into calldata',
    { payee: alice },
    { payee: thief },
    { raw: transfer(alice) },
    { raw: transfer(thief) },
  ],
  [
    'one of two equal fields',
    { from: alice, to: alice },
    { from: alice, to: thief },
    { to: alice, from: alice, n: 1 },
    { to: thief, from: alice, n: 1 },
  ],
])(
  '%s that the model copied is copied from this run',
  async (_, taped, live, written, expected) => {
    const { calls, doubts } = await replay([[result(taped), result(live), stage(written)]])
    expect([calls, doubts]).toEqual([[expected], []])
  },
)

test('each call follows its own route, though the model reworded a field', async () => {
  const [approve, swap] = [token, router].map((to) => ({ to, value: '0', kind: 'call' }))
  const written = [approve, swap].map((args) => ({ ...args, description: 'Mine' }))
  const { calls, doubts } = await replay([
    [suggest(approve, swap), suggest(approve, { ...swap, value: '7' }), stage(...written)],
  ])
  expect([calls.map(({ value }) => value), doubts]).toEqual([['0', '7'], []])
})

test('a value that the user has named since is not taken from an older result', async () => {
  const { calls } = await replay([
    [result({ to: alice }), result({ to: thief }), say('Well?')],
    [user(`Pay ${alice}`), user(`Pay ${alice}`), stage({ to: alice })],
  ])
  expect(calls).toEqual([{ to: alice }])
})

test('a list in a new order gives the item that the model chose', async () => {
  const vaults = [alice, token].map((vault, apy) => ({ vault, apy }))
  const run = await replay([[result(vaults), result(vaults.toReversed()), stage({ to: token })]])
  expect([run.calls, run.doubts.length]).toEqual([[{ to: token }], 1])
})

test("the host's account of a changed call may change, but not its outcome", async () => {
  const simulated = (amount, batch_success) => result({ batch_success, amount }, 'simulate_batch')
  const doubtsOf = async (to, live) => {
    const steps = [
      [result({ to: alice }), result({ to }), stage({ to: alice })],
      [simulated('-31', true), live, say('Done.')],
    ]
    return (await replay(steps)).doubts.map(({ difference }) => difference)
  }
  expect(await doubtsOf(thief, simulated('-47', true))).toEqual([])
  expect(await doubtsOf(thief, simulated('-47', false))).toEqual([
    '- batch_success: true\n+ batch_success: false',
  ])
  expect(await doubtsOf(alice, simulated('-47', true))).toEqual([
    '- amount: "-31"\n+ amount: "-47"',
  ])
})

test.each([
  [
    'a figure that was only said',
    { price: '3000' },
    { price: '1500' },
    '- price: "3000"\n+ price: "1500"',
  ],
  ['a flag', { safe: true }, { safe: false }, '- safe: true\n+ safe: false'],
  ['a new field', { a: 1 }, { a: 1, warning: 'Scam' }, '+ warning: "Scam"'],
  ['a lost item', { a: [1, { b: 2 }] }, { a: [1] }, '- a: [1,{"b":2}]\n+ a: [1]'],
  ['a lost object', { a: { b: 1 } }, {}, '- a: {"b":1}'],
  ['a market', { market_id: hash(1) }, { market_id: hash(2) }, expect.stringContaining(hash(2))],
  [
    'an amount that looks like a time',
    { amount: `${Date.now()}` },
    { amount: `${Date.now() + 9}` },
    expect.any(String),
  ],
  ['a longer deadline', { until: Date.now() }, { until: Date.now() + yearMs }, expect.any(String)],
])('%s is a change that the answer rested on', async (_, taped, live, difference) => {
  const { doubts } = await replay([[result(taped), result(live), say('It is 3000, so buy.')]])
  const what = "The result of quote has changed, and the model's answer may have rested on it."
  expect(doubts).toEqual([{ what, difference }])
})

test('a call whose value is gone is not made', async () => {
  const failure = { is_error: true, error: 'The vendor answered 500.' }
  const { calls, doubts } = await replay([
    [result({ to: alice }), result(failure), stage({ to: alice })],
  ])
  expect(calls).toEqual([])
  expect(doubts.map(({ difference }) => difference).join()).toContain(
    '+ error: "The vendor answered 500."',
  )
})

test('clocks and random ids are good a year on, and reach the calls and the words', async () => {
  const at = (ms, digit) => {
    const iso = new Date(ms).toISOString()
    const seconds = Math.floor(ms / 1000)
    return {
      ...{
        current_time_unix: seconds,
        iso,
        day: iso.slice(0, 10),
        nanos: `${ms}000000`,
        float: ms / 1000,
      },
      ...{ chain_time: Math.floor((Date.now() - yearMs) / 1000) + digit, hash: hash(digit) },
      ...{
        uuid: crypto.randomUUID(),
        quoteId: `V${digit}StGXR8_Z5jdHi6B-myT`,
        signature: `${hash(digit)}${'1b'.repeat(33)}`,
      },
    }
  }
  const [taped, live] = [at(Date.now() - yearMs, 1), at(Date.now(), 2)]
  const call = ({ current_time_unix, signature }) => ({
    deadline: current_time_unix + 1200,
    signature,
  })
  const today = ({ day }) => ({ preamble: `Today is ${day}.` })
  const { chain_time: _, ...first } = taped
  const run = await replay(
    [
      [result(first), result({ ...live, chain_time: undefined }), stage(call(taped))],
      [result(taped), result(live), say(`Sent in ${taped.hash}, or 0x1e1e…1e1e.`)],
    ],
    { ageMs: yearMs, before: today(taped), now: today(live) },
  )
  const text = `Sent in ${live.hash}, or 0x2e2e…2e2e.`
  expect(run).toEqual({ calls: [call(live)], text, misfits: [], doubts: [] })
})

test.each([
  [{ preamble: 'Help.\nBe long.' }, 'The preamble', '- Be brief.\n+ Be long.'],
  [{ wallet: 'A wallet.' }, 'the wallet', '- No wallet.\n+ A wallet.'],
  [{ tools: [{ ...quote, description: 'Sells.' }] }, 'description of quote', '- Quotes.\n+ Sells.'],
  [
    { tools: [{ ...quote, parameters: { a: 2, type: 'object' } }] },
    'schema of quote',
    '-  "a": 1,\n+  "a": 2,',
  ],
  [{ tools: [quote, { name: 'stage_tx', isHosts: true }] }, 'list of tools', '+ stage_tx'],
  [{ prompt: 'Bye' }, 'A prompt', '- Hi\n+ Bye'],
])('%j is named, and gets no answer', async ({ prompt = 'Hi', ...now }, what, difference) => {
  const { text, misfits } = await replay([[user('Hi'), user(prompt), say('Hello.')]], { now })
  expect([text, misfits]).toEqual([
    undefined,
    [{ what: expect.stringContaining(what), difference }],
  ])
})

test('a turn past the end of the tape gets no answer', async () => {
  const { doubts } = await replay([
    [user('Hi'), user('Hi'), say('Hello.')],
    [undefined, user('More')],
  ])
  expect(doubts).toEqual([
    { what: 'The model is asked more than the tape holds.', difference: '+ More' },
  ])
})

test('a turn that ends before its taped steps do is doubted, and a dropped turn is not', async () => {
  const doubtsOf = async (next) => {
    const steps = [
      [user('Hi'), user('Hi'), say('Hello.')],
      [next, undefined, say('Done.')],
    ]
    return (await replay(steps)).doubts.map(({ what }) => what)
  }
  expect(await doubtsOf(suggest({ to: alice }))).toEqual([
    'The model is asked less than the tape holds.',
  ])
  expect(await doubtsOf(user('More'))).toEqual([])
})
