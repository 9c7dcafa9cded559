import { encodeFunctionData, erc20Abi, parseEther } from 'viem'
import { expect, test } from 'vitest'
import { contractAvailable, contractErrors } from '../testing/contract.ts'
import { origin, randomAddress, sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile()

test.skipIf(!contractAvailable)("a swap's answers all keep Aomi's contract", async () => {
  const user = await visit(sandbox, 'swap')
  const holds = (schema, value) => expect(contractErrors(schema, value)).toEqual([])
  // The contract predates the fields that these two leave out, and `send_calls`.
  const oldView = ({ continuation, supported_transports, ...view }) => ({
    ...view,
    supported_transports: supported_transports.filter((name) => name !== 'send_calls'),
  })
  const oldPage = ({ started_turn_id, stopped_turn_id, terminal_turn, commits, ...page }) => ({
    ...page,
    commits: commits.map(oldView),
  })

  const started = (await user.start('Swap 100 USDC for WETH')).body
  const { commits } = await user.readTurn()
  for (const commit of commits) {
    holds('CommitView', oldView(commit))
    const { body: granted } = await user.attempt(commit)
    holds('CommitWalletAttemptView', granted)
    holds('CommitView', oldView((await user.report(granted, await user.send(granted))).body))
    await expect.poll(async () => (await user.commit(commit)).state).toBe('confirmed')
  }
  const { pages } = await user.readTurn()
  const turnId = started.started_turn_id
  const stopped = (await user.request('POST', `${user.chatPath}/interrupt`, { turnId })).body
  for (const page of [started, ...pages, stopped]) holds('EventPage', oldPage(page))
  holds('SessionPage', (await user.request('GET', '/v1/agent/sessions')).body)
  holds('ErrorEnvelope', (await user.request('GET', '/v1/agent/sessions/none')).body)
  expect(contractErrors('EventPage', started)).toEqual([expect.stringContaining('started_turn_id')])
})

test('the public catalog leaves out what the full one marks', async () => {
  const user = await visit(sandbox)
  const open = await user.request('GET', '/api/public/catalog/apps')
  expect(open.headers.get('Access-Control-Allow-Origin')).toBe('*')
  expect(open.body.map(({ name }) => name)).toEqual([
    'default',
    'swap',
    'vaults',
    'treasury',
    'faults',
    'orders',
  ])
  const full = (await user.request('GET', '/api/thread/apps')).body
  expect(full.filter(({ is_public }) => !is_public)).toMatchObject([{ name: 'invoices' }])
  expect(full.slice(5).map(({ name, application_id }) => `${application_id} ${name}`)).toEqual([
    '6 faults',
    '9 orders',
  ])
  const bare = await user.request('GET', '/api/thread/apps', undefined, {
    'X-Thread-Id': undefined,
  })
  expect(bare.status).toBe(400)
})

test("CORS allows this generation's key header, and never credentials", async () => {
  const user = await visit(sandbox)
  const { status, headers } = await user.request('OPTIONS', '/v1/agent/chat')
  expect([status, headers.get('Access-Control-Allow-Origin')]).toEqual([204, origin])
  expect(headers.get('Access-Control-Allow-Headers')).toContain('Aomi-App-Key')
  expect(headers.get('Access-Control-Allow-Headers')).not.toContain('Aomi-Agent-Key')
  expect(headers.has('Access-Control-Allow-Credentials')).toBe(false)
  const refused = await user.request('GET', '/v1/agent/sessions/none')
  expect(refused.headers.get('Access-Control-Allow-Origin')).toBe(origin)
  expect(refused.headers.get('X-Request-Id')).toBe(refused.body.error.requestId)
})

test('simulation shares state between calls, stops at a failure and changes nothing', async () => {
  const user = await visit(sandbox)
  const to = randomAddress()
  const simulate = (transactions, chain_id = 31337) =>
    user.request('POST', '/api/exec/simulate', { from: user.address, chain_id, transactions })
  const data = encodeFunctionData({
    abi: erc20Abi,
    functionName: 'transfer',
    args: [to, 6n * 10n ** 9n],
  })
  const cases = [
    [{ to: sandbox.contracts.usdc, data }, 'reverted'],
    [{ to, value: `${parseEther('60')}` }, 'halted'],
  ]
  for (const [call, failure] of cases) {
    const { result, fee } = (await simulate([call, call, call])).body
    const kinds = result.steps.map(({ execution }) => execution?.status.kind ?? null)
    expect(kinds).toEqual(['succeeded', failure, null])
    expect(fee.token).toBe('native')
  }
  expect(await user.chain.getBalance(user)).toBe(parseEther('100'))
  expect((await simulate([{ to }], 1)).body.error.code).toBe('invalid_input')
  expect((await simulate([{ to, value: '1.5' }])).body.error.code).toBe('invalid_input')
})
