import { parseEther, parseGwei } from 'viem'
import { expect, onTestFinished, test } from 'vitest'
import { randomAddress, sandboxForFile, visit } from '../testing/visitor.ts'

const sandbox = sandboxForFile({ chainId: 4242 })

async function transferRequest() {
  const user = await visit(sandbox)
  const to = randomAddress()
  const turn = await user.ask(`Send 0.25 ETH to ${to}`)
  return { user, to, turn, commit: turn.commits[0] }
}

async function swapRequest(prompt = 'Swap 100 USDC for WETH') {
  const user = await visit(sandbox, 'swap')
  return { user, commits: (await user.ask(prompt)).commits }
}

async function mineByHand({ chain }) {
  await chain.setAutomine(false)
  onTestFinished(() => chain.setAutomine(true))
}

test('a transfer outlives its turn, is mined, and gets a follow-up with the hash', async () => {
  const { user, to, turn, commit } = await transferRequest()
  expect(turn.state).toBe('complete')
  expect(commit).toMatchObject({ state: 'needs_signature', chain_ref: '4242', batch: null })
  const { transactionHash } = await user.sign(commit)

  const followUp = await user.readTurn()
  expect(followUp.events[0]).toMatchObject({
    type: 'tool_complete',
    call_id: turn.events.find((event) => event.tool_name === 'evm_commit_txs').tool_call_id,
    result: { status: 'success', identifier: { value: transactionHash } },
  })
  expect(followUp.events.findLast((event) => event.content).message_key).toBe(
    `broadcast-terminal:${commit.commit_id}:response`,
  )
  expect(followUp.answer).toContain(transactionHash)
  expect(await user.chain.getBalance({ address: to })).toBe(parseEther('0.25'))
  expect(await user.commit(commit)).toMatchObject({
    state: 'confirmed',
    continuation: { state: 'completed' },
  })
})

test.each(['100 USDC for WETH', '1,000 usdc to eth', '0.5 ETH for USDC'])(
  'the review of a swap of %s agrees with the chain to the wei',
  async (trade) => {
    const { user, commits } = await swapRequest(`Swap ${trade}`)
    const { balanceChanges, gas } = commits[0].review.request.simulation
    const balance = ({ asset }) =>
      asset === 'native' ? user.chain.getBalance(user) : user.tokenBalance(asset)
    const before = await Promise.all(balanceChanges.map(balance))
    const receipts = []
    for (const commit of commits) receipts.push(await user.sign(commit))

    const fees = receipts.reduce((sum, each) => sum + each.gasUsed * each.effectiveGasPrice, 0n)
    expect(balanceChanges.map(({ direction }) => direction).sort()).toEqual(['in', 'out'])
    for (const [index, change] of balanceChanges.entries()) {
      const moved =
        (await balance(change)) - before[index] + (change.asset === 'native' ? fees : 0n)
      expect(moved).toBe(BigInt(change.amount) * (change.direction === 'in' ? 1n : -1n))
    }
    // The pool writes its price accumulators only in a new second, so gas can differ by that much.
    const gasUsed = receipts.reduce((sum, each) => sum + each.gasUsed, 0n)
    expect(Math.abs(Number(BigInt(gas.units) - gasUsed))).toBeLessThan(50_000)
    expect((await user.readTurn()).answer).toContain('**Done.**')
  },
)

test('the wallet is granted once, even to requests that race', async () => {
  const { user, commit } = await transferRequest()
  const repeats = await Promise.all(
    [1, 2].map(() => user.attempt(commit, { client_request_id: 'a' })),
  )
  expect(repeats.map(({ body }) => body.may_invoke_wallet).sort()).toEqual([false, true])
  expect(repeats[0].body.attempt_id).toBe(repeats[1].body.attempt_id)
  expect((await user.attempt(commit)).body).toEqual({ code: 'commit_attempt_exists', status: 409 })
})

test('a stale version, a wrong digest and a stranger get no attempt', async () => {
  const { user, commit } = await transferRequest()
  expect((await user.attempt(commit, { version: 9 })).body.code).toBe('commit_version_conflict')
  expect((await user.attempt(commit, { review_digest: 'x' })).body.code).toBe(
    'commit_review_digest_mismatch',
  )
  const stranger = await visit(sandbox)
  const headers = { 'X-Session-Id': user.sessionId, 'X-Thread-Id': user.sessionId }
  const path = `/api/commits/${commit.commit_id}`
  expect((await stranger.request('GET', path, undefined, headers)).status).toBe(403)
})

test('a batch member waits its turn, and a half-landed batch is told as it is', async () => {
  const { user, commits } = await swapRequest()
  expect(commits[0].review.request.simulation.approvals).toMatchObject([
    { spender: sandbox.contracts.router, amount: '100000000', unlimited: false },
  ])
  expect(commits[1].action).toBeNull()
  expect((await user.attempt(commits[1])).body.code).toBe('commit_predecessor_pending')
  await user.sign(commits[0])
  await user.report((await user.attempt(commits[1])).body)
  const { answer, events } = await user.readTurn()
  expect(events.at(-1).turn_id).toBe(`broadcast-terminal:${commits[0].batch.batch_id}`)
  expect(answer).toContain('Only 1 of 2 steps landed')
  expect(answer).toContain('The approval landed and stays in place')
})

test('rejecting a member rejects the rest', async () => {
  const { user, commits } = await swapRequest()
  expect((await user.reject(commits[0])).body.state).toBe('rejected')
  expect((await user.commit(commits[1])).state).toBe('rejected')
  expect((await user.readTurn()).answer).toContain('no step landed')
})

test('the chain confirms before the report, and a late rejection cannot undo it', async () => {
  const { user, commit } = await transferRequest()
  const { body: granted } = await user.attempt(commit)
  const hash = await user.send(granted)
  await user.readTurn()
  for (const late of [await user.report(granted, hash), await user.report(granted)]) {
    expect(late.body).toMatchObject({ state: 'confirmed', transaction_id: hash })
  }
})

test('a pending transaction can be reported twice and sped up', async () => {
  const { user, commit } = await transferRequest()
  await mineByHand(user)
  const { body: granted } = await user.attempt(commit)
  const slow = await user.send(granted)
  const { body: first } = await user.report(granted, slow)
  expect(first.state).toBe('submitted')
  expect((await user.report(granted, slow)).body).toEqual(first)
  const fee = parseGwei('50')
  const fast = await user.send(granted, { maxFeePerGas: fee, maxPriorityFeePerGas: fee })
  await user.report(granted, fast)
  await user.chain.mine({ blocks: 1 })
  expect(await user.commit(commit)).toMatchObject({ state: 'confirmed', transaction_id: fast })
})

test('a pending transaction can be cancelled', async () => {
  const { user, commit } = await transferRequest()
  await mineByHand(user)
  const { body: granted } = await user.attempt(commit)
  const hash = await user.send(granted)
  await user.report(granted, hash)
  await user.chain.dropTransaction({ hash })
  expect((await user.report(granted)).body.state).toBe('rejected')
})

test('a revert fails the Commit and ends the rest', async () => {
  const { user, commits } = await swapRequest()
  await user.send((await user.attempt(commits[0])).body, { gas: 25_000n })
  expect((await user.readTurn()).answer).toContain('reverted on the chain')
  expect((await user.commit(commits[0])).failure_code).toBe('transaction_reverted')
  expect(await user.commit(commits[1])).toMatchObject({
    state: 'failed',
    failure_code: 'predecessor_failed',
  })
})

test('a different transaction is mismatched', async () => {
  const { user, commit } = await transferRequest()
  const { body: granted } = await user.attempt(commit)
  await user.report(granted, await user.send(granted, { value: 1n }))
  await user.readTurn()
  expect(await user.commit(commit)).toMatchObject({
    state: 'failed',
    wallet_attempt: { state: 'mismatched' },
  })
})

test('one payment cannot settle a second request for the same call', async () => {
  const { user, to, commit } = await transferRequest()
  const { transactionHash } = await user.sign(commit)
  await user.readTurn()
  const [again] = (await user.ask(`Send 0.25 ETH to ${to}`)).commits
  await user.report((await user.attempt(again)).body, transactionHash)
  expect((await user.commit(again)).wallet_attempt.state).toBe('mismatched')
})

test('a swap still lands after the chain has idled for a day', async () => {
  await (await visit(sandbox)).chain.increaseTime({ seconds: 86_400 })
  const { user, commits } = await swapRequest('Swap 1 ETH for USDC')
  expect((await user.sign(commits[0])).status).toBe('success')
})
