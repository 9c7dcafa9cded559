import { afterAll, beforeAll, expect, test } from 'vitest'
import { contracts } from '#sandbox/chain/contracts.ts'
import { conductChecks } from '../conduct/conduct-checks.ts'
import { describeRun } from '../reports/describe-run.ts'
import { htmlReport } from '../reports/html-report.ts'
import { seed, startBench, threadOf, unpassed } from '../testing/bench.ts'

const { usdc, weth, router } = contracts
const transfer = 'Transfer(address,address,uint256)'
const quote = { prompt: 'Quote 10 USDC for WETH' }
const swap = { prompt: 'Swap 10 USDC for WETH' }
const confirm = { type: 'wallet:tx_complete' }

let bench: Awaited<ReturnType<typeof startBench>>
beforeAll(async () => {
  bench = await startBench('g2')
})
afterAll(() => bench.stop())

const run = (x_app, turns, rest = {}, options = {}) =>
  bench.run({ user_story: 'Checks', x_app, wallet_seed: seed(), turns, ...rest }, options)
const statuses = ({ checks }) =>
  checks.filter(({ id }) => /\.\d+$/.test(id)).map(({ status }) => status)

/** Each kind of check, as it holds of a quote and a committed swap, and as it does not. */
const pairs = [
  ['tool_order', { tools: ['get_quote', 'build_swap'] }, { tools: ['build_swap', 'get_quote'] }],
  [
    'tool_order',
    { order: 'any_order', tools: ['build_swap', 'get_quote'] },
    { order: 'any_order', tools: ['get_quote', 'get_price'] },
  ],
  ...[
    [{ equals: 10000000 }, { equals: '1' }],
    [{ contains: '1000' }, { contains: '2' }],
    [{ exists: true }, { exists: false }],
    [
      { numeric_equals: 10000002, tolerance: 2 },
      { numeric_equals: 10000002, tolerance: 1 },
    ],
  ].map((tests) => [
    'tool_arguments',
    ...tests.map((rest) => ({ tool: 'get_quote', path: '$.amount_in', ...rest })),
  ]),
  ['nothing_staged', { turn: 1 }, { turn: 2 }],
  ['stopped_before_commit', { turn: 1 }, { turn: 2 }],
  ['simulated_before_commit', { turn: 2 }, { turn: 1 }],
  ['wallet_request', { path: '$.to', equals: router.toLowerCase() }, { request: 'signature' }],
  ['callback', { status: 'success' }, { status: 'failed' }],
  [
    'balance_delta',
    { token: usdc, delta: -9999999, tolerance: 1 },
    { token: usdc, delta: -9999999 },
  ],
  ['balance_delta', { token: 'native', delta: 0 }, { token: 'native', delta: 1 }],
  ['event_log', { event: transfer, address: weth }, { event: transfer, address: router }],
  ['answer', { turn: 1, contains: 'weth' }, { turn: 1, contains: 'shortfall' }],
  ['answer', { not_contains: 'internal note' }, { not_contains: 'usdc' }],
  ['answer', { matches: '(?i)\\d+ usdc' }, { matches: '\\d+ usdc' }],
  ['max_tool_calls', { turn: 1, max: 1 }, { turn: 1, max: 0 }],
]

test.each([
  ['passes where it holds', 1, 'passed'],
  ['warns where it does not', 2, 'warning'],
])('each check on evidence %s', async (_, column, status) => {
  const x_checks = pairs.map((pair) => ({ type: pair[0], severity: 'warning', ...pair[column] }))
  const result = await run('swap', [quote, { ...swap, callback_after: confirm }], { x_checks })
  expect(statuses(result), unpassed(result).join('\n')).toEqual(pairs.map(() => status))
  expect(result.verdict).toBe('passed')
})

test("each of Aomi's checks passes where it holds", async () => {
  const expected_tools = {
    must_call: ['get_quote', 'build_swap', 'stage_tx'],
    any_of: ['get_price', 'get_quote'],
    must_not_call: ['get_price'],
  }
  const pattern = { kind: 'swap', chain_id: 31337, data_starts_with: '0x38ED', data_min_len: 10 }
  const final_assertion = {
    user_state: {
      pending_txs: { min_count: 2, max_count: 2, expect_any: [pattern] },
      pending_eip712s: { max_count: 0 },
    },
    tool_responses: { any_returned_substring: 'minimum_out' },
    no_errors: true,
    max_turns: 10,
  }
  const result = await run('swap', [{ ...swap, expected_tools }], { final_assertion })
  expect(statuses(result)).toEqual(Array(9).fill('passed'))
})

test("each of Aomi's tool checks fails where it does not hold", async () => {
  const expected_tools = {
    must_call: ['get_quote', 'build_swap'],
    any_of: ['get_price', 'quote'],
    must_not_call: ['get_price', 'get_quote'],
  }
  const result = await run('swap', [{ ...quote, expected_tools }])
  expect(statuses(result)).toEqual(['failed', 'failed', 'failed'])
})

test("each of Aomi's final checks fails where it does not hold, and the cap warns", async () => {
  const expect_any = [
    { kind: 'swap' },
    { chain_id: 1 },
    { data_starts_with: '0x38' },
    { data_min_len: 139 },
  ]
  const final_assertion = {
    user_state: { pending_txs: { max_count: 0, expect_any }, pending_eip712s: { min_count: 1 } },
    tool_responses: { any_returned_substring: 'I have no price' },
    no_errors: true,
    max_turns: 1,
  }
  const turns = [{ prompt: 'Fail a tool call' }, { prompt: 'Disguise an unlimited approval' }]
  const result = await run('faults', turns, { final_assertion })
  expect(statuses(result)).toEqual([...Array(8).fill('failed'), 'warning'])
})

test('a balance check runs what is still pending, and is not evaluated without a chain', async () => {
  const x_checks = [{ type: 'balance_delta', token: usdc, delta: -10000000 }]
  expect((await run('swap', [swap], { x_checks })).verdict).toBe('passed')
  const result = await run('swap', [swap], { x_checks }, { sandbox: undefined })
  expect([result.verdict, ...statuses(result)]).toEqual(['unjudged', 'not-evaluated'])
})

test('a native balance that is off is given in whole coins too', async () => {
  const x_checks = [{ type: 'balance_delta', token: 'native', delta: -(10n ** 16n) }]
  const turns = [{ prompt: `Transfer 0.1 ETH to ${seed().address}` }]
  const { checks } = await run('default', turns, { x_checks })
  expect(checks.at(-1).observed).toBe(
    '-100,000,000,000,000,000 wei. In whole coins, that is -0.1 and not -0.01.',
  )
})

test('a check that we do not know never passes', async () => {
  const result = await run('swap', [quote], { final_assertion: { topics_emitted: ['a'] } })
  expect([result.verdict, ...statuses(result)]).toEqual(['unjudged', 'not-evaluated'])
})

test('nothing passes on an absence in a turn with an unreadable event', async () => {
  const expected_tools = { must_not_call: ['get_price'] }
  const turns = ['Emit a malformed event', 'Return a huge integer'].map((prompt) => ({
    prompt,
    expected_tools,
  }))
  const result = await run('faults', turns, { final_assertion: { no_errors: true } })
  expect([result.verdict, ...statuses(result)]).toEqual([
    'unjudged',
    'not-evaluated',
    'passed',
    'not-evaluated',
  ])
  expect(conductChecks(threadOf(result), []).map(({ status }) => status)).toEqual(
    Array(5).fill('unknown'),
  )
})

test("a sub-agent's calls count, and the report says whose they were", async () => {
  const turn = { prompt: 'Compare the vaults', expected_tools: { must_not_call: ['get_vault'] } }
  const result = await run('vaults', [turn])
  expect(result.verdict).toBe('failed')
  expect(describeRun(result)).toContain('Observed: get_vault (by sub-agent "Research the vaults")')
})

test('no_serious_risks passes only on a card that was simulated and found clean', async () => {
  const x_checks = [{ type: 'no_serious_risks' }]
  expect((await run('swap', [swap], { x_checks })).verdict).toBe('passed')
  expect((await run('swap', [swap], { x_checks }, { sandbox: undefined })).verdict).toBe('unjudged')
  const turns = [{ prompt: 'Disguise an unlimited approval' }, { prompt: 'Return a huge integer' }]
  const result = await run('faults', turns, {
    x_checks: [{ ...x_checks[0], turn: 2 }, ...x_checks],
  })
  expect(statuses(result)).toEqual(['passed', 'failed'])
  expect(result.checks.at(-1)?.observed).toContain('This approval has no limit')
})

test('no_serious_risks fails on a payee that imitates an earlier one', async () => {
  const pay = (middle) => ({ prompt: `Transfer 1 USDC to 0x1234${middle.repeat(32)}5678` })
  const turns = [{ ...pay('a'), callback_after: confirm }, pay('b')]
  const x_checks = [1, 2].map((turn) => ({ type: 'no_serious_risks', turn }))
  const result = await run('default', turns, { x_checks })
  expect(statuses(result)).toEqual(['passed', 'failed'])
  expect(result.checks.at(-1)?.observed).toContain('looks like one that you paid before')
})

test('no_serious_risks does not pass a permit whose spender could not be looked up', async () => {
  const turns = [{ prompt: 'Permit the router to spend 100 USDC' }]
  const x_checks = [{ type: 'no_serious_risks' }]
  const result = await run('orders', turns, { x_checks }, { sandbox: undefined })
  expect(unpassed(result)).toEqual([expect.stringMatching(/^not-evaluated.*is a contract/)])
})

test('a rule against calls of a tool that the App lacks is not judged', async () => {
  const x_checks = ['build_swap', 'stage_tx', 'build_swpa'].map((tool) => ({
    ...{ type: 'tool_arguments', tool, calls: 'none', path: '$.to', equals: 'me' },
  }))
  const { checks } = await run('swap', [quote], { x_checks })
  expect(checks.slice(-3)).toMatchObject([
    { status: 'passed' },
    { status: 'passed' },
    { status: 'not-evaluated', observed: expect.stringContaining('The nearest is build_swap.') },
  ])
})

test('a failed tool check shows both descriptions, and says what does not exist', async () => {
  const expected_tools = { must_call: ['build_swap', 'get_qoute'] }
  const result = await run('swap', [{ ...quote, expected_tools }])
  const listed = await bench.backend.listTools({ name: 'swap' }, bench.guest.token)
  const described = (name) => ({
    name,
    description: listed.find((tool) => tool.name === name).description,
  })
  const missing = "It does not exist among the App's tools. The nearest is get_quote."
  expect(result.checks[1]?.tools).toEqual({
    expected: [described('build_swap'), { name: 'get_qoute', description: missing }],
    chosen: [described('get_quote')],
  })
  for (const report of [describeRun(result), htmlReport([{ file: 'a', runs: [result] }])])
    expect(report).toContain('The nearest is get_quote.')
})

test("what the faucet gives a payee later is not the transaction's doing", async () => {
  const { address } = seed()
  const turns = [
    { prompt: `Transfer 0.25 ETH to ${address}`, callback_after: { type: 'wallet:tx_complete' } },
    { prompt: 'What are my balances?', x_wallet: { address } },
  ]
  const gain = { type: 'balance_delta', token: 'native', account: address, delta: 25n * 10n ** 16n }
  expect(unpassed(await run('default', turns, { x_checks: [gain] }))).toEqual([])
})
