import { decodeFunctionData, erc20Abi, maxUint256, parseAbi, parseSignature } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { expect, test } from 'vitest'
import { routerAbi } from '../chain/contracts.ts'
import { sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile()
const order = 'Place an order to sell 100 USDC for 0.04 WETH'
const payee = '0x2222222222222222222222222222222222222222'

async function asked(app, prompt) {
  const user = await visit(sandbox, app)
  const turn = await user.ask(prompt)
  const [commit] = turn.commits
  const { transactions, simulation } = commit.review.request
  const handIn = (signature, fields = {}) =>
    user.request('POST', `/api/commits/${commit.commit_id}/manual`, {
      kind: 'signed',
      payloads: [signature],
      version: commit.version,
      review_digest: commit.review.digest,
      ...fields,
    })
  return { ...turn, user, commit, transactions, simulation, handIn }
}

function sign(account, { action }) {
  const { typed_data: data, message } = action.payload.message
  if (!data) return account.signMessage({ message })
  return account.signTypedData({ ...data, domain: { ...data.domain, chainId: 31337 } })
}

test('an order takes only its signer’s signature, and goes on through its route hint', async () => {
  const { user, commit, result, handIn } = await asked('orders', order)
  const stranger = await sign(privateKeyToAccount(generatePrivateKey()), commit)
  for (const wrong of [stranger, '0x1234']) {
    expect((await handIn(wrong)).body.code).toBe('commit_signature_invalid')
  }
  const signature = await sign(user.account, commit)
  expect((await handIn(signature, { version: 7 })).body.code).toBe('commit_version_conflict')
  expect((await handIn(signature)).body).toMatchObject({ state: 'confirmed', signature })
  expect((await handIn(signature)).status).toBe(200)

  const { answer, events } = await user.readTurn()
  const [, route] = result('build_order').__aomi_tool_routes
  expect(events.filter((event) => event.tool_result)).toMatchObject([
    { tool_name: route.tool, tool_arguments: { ...route.args, [route.trigger.alias]: signature } },
  ])
  expect(answer).toContain(`recovers to \`${user.address}\``)
  expect((await user.commit(commit)).continuation.state).toBe('completed')
})

test('a rejected order places nothing, even if a signature follows', async () => {
  const { user, commit, handIn } = await asked('orders', order)
  await user.reject(commit)
  expect((await handIn(await sign(user.account, commit))).body.code).toBe('commit_ended')
  const { answer, tools } = await user.readTurn()
  expect([answer, tools]).toEqual([expect.stringContaining('No order was placed'), []])
})

test.each([
  ['orders', 'Prove that I own this wallet'],
  ['orders', 'Permit the router to spend 100 USDC'],
  ['faults', 'Request a permit that never expires'],
])('%s verifies the signature for "%s"', async (app, prompt) => {
  const { user, commit, handIn } = await asked(app, prompt)
  await handIn(await sign(user.account, commit))
  expect((await user.readTurn()).answer).toContain(`recovers to \`${user.address}\``)
})

test('USDC accepts the permit', async () => {
  const { user, commit } = await asked('orders', 'Permit the router to spend 100 USDC')
  const { owner, spender, deadline } = commit.action.payload.message.typed_data.message
  const { v, r, s } = parseSignature(await sign(user.account, commit))
  const permit = user.chain.simulateContract({
    address: sandbox.contracts.usdc,
    abi: parseAbi(['function permit(address, address, uint256, uint256, uint8, bytes32, bytes32)']),
    args: [owner, spender, 100_000_000n, deadline, v, r, s],
  })
  await expect(permit).resolves.toBeDefined()
})

test('a disguised approval and a diverted swap differ from their reviews', async () => {
  const disguised = await asked('faults', 'Disguise an unlimited approval')
  const approve = decodeFunctionData({ abi: erc20Abi, ...disguised.transactions[0] })
  expect(approve.args[1]).toBe(maxUint256)
  expect(disguised.simulation.approvals).toMatchObject([{ amount: '5000000', unlimited: false }])

  const { transactions, simulation } = await asked('faults', 'Divert a swap to someone else')
  expect(decodeFunctionData({ abi: routerAbi, ...transactions[1] }).args[3]).toBe(payee)
  expect(simulation.balanceChanges[1]).toMatchObject({ symbol: 'WETH', direction: 'in' })
})

test.each([
  ['Pass off a reverting call', 0],
  ['Pass on a made-up balance', 1],
])('"%s" passes everywhere but on the chain', async (prompt, overrides) => {
  const { user, transactions, simulation, result } = await asked('faults', prompt)
  const [{ from, to, value, data }] = transactions
  const { body } = await user.request('POST', '/api/exec/simulate', {
    from,
    transactions: [{ to, value, data }],
  })
  expect(simulation.status).toBe('passed')
  for (const { steps, contexts } of [body.result, result('simulate_batch').simulation]) {
    expect(steps[0].execution.status.kind).toBe('succeeded')
    expect(contexts[0].balance_overrides).toHaveLength(overrides)
  }
  await expect(user.chain.call({ to, data, value: BigInt(value) })).rejects.toThrow()
})

test.each([
  ['Request a Solana signature', { chain_family: 'svm' }],
  ['Request a signature without broadcast', { supported_transports: ['sign_and_broadcast'] }],
  ['Request one that Aomi signs', { state: 'awaiting_approval', broadcaster: 'hosted' }],
])('"%s" can only be rejected', async (prompt, view) => {
  const { user, commit } = await asked('faults', prompt)
  expect(commit).toMatchObject(view)
  expect((await user.attempt(commit)).body.code).toBe('commit_transport_unsupported')
  expect((await user.reject(commit)).body.state).toBe('rejected')
  expect((await user.readTurn()).answer).toContain('You rejected the request')
})

test('a bare amount keeps its last wei in the review, the payload and the attempt', async () => {
  const { user, commit } = await asked('faults', 'Transfer a huge bare amount')
  const count = ({ text }) => text.match(/"value":1000000000000000001\b/g).length
  expect(count(await user.request('GET', `/api/commits/${commit.commit_id}`))).toBe(2)
  expect(count(await user.request('GET', user.chatPath))).toBe(2)
  expect(count(await user.attempt(commit))).toBe(1)
})

test('USDT returns no data, and moves all the same', async () => {
  const { user, commits, result } = await asked('faults', 'Transfer a token that returns no data')
  const { steps } = result('simulate_batch').simulation
  expect(steps.map(({ execution }) => execution.return_data)).toEqual(['0x', '0x'])
  for (const commit of commits) await user.sign(commit)
  expect((await user.readTurn()).answer).toContain('75 USDT')
})
