import { createClient, http } from 'viem'
import { expect, test } from 'vitest'
import { connect, until } from '#core/backend/testing/client.ts'
import { launchTokenHeader } from '#core/base/launch-token.ts'
import { conductChecks } from '#core/journeys/conduct/conduct-checks.ts'
import { CardChecker } from '#core/review/card-checker.ts'
import { commitGate } from '#core/review/commit-gate.ts'
import { cardsOf } from '#core/thread/cards.ts'
import { contracts } from '../chain/contracts.ts'
import { call, ownAppsForFile } from './testing/own-app.ts'

const { usdc, weth, router } = contracts
const start = ownAppsForFile({ app: {} })

const stage = (to, signature, ...args) => call('stage_tx', { to, data: { signature, args } })
const approveThenSwap =
  (amount = '1000000', order = [1, 2]) =>
  ({ system }) => ({
    calls: [
      stage(usdc, 'approve(address,uint256)', router, '1000000'),
      stage(
        router,
        'swapExactTokensForTokens(uint256,uint256,address[],address,uint256)',
        ...[amount, '1', [usdc, weth], /0x\w+/.exec(system)[0], `${2 ** 40}`],
      ),
      call('simulate_batch', { tx_ids: [1, 2] }),
      ...order.map((pending_tx_id) => call('commit_tx', { pending_tx_id, tx_ids: [] })),
    ].flatMap(({ calls }) => calls),
  })

/** Waits for both follow-up turns. */
async function outcomesTold({ requests }) {
  await until(() => requests.length === 4)
  return requests.slice(2).map(({ last }) => /"outcome":"(\w+)"/.exec(last)[1])
}

test('a swap is reviewed behind its approval, and opens once that has landed', async () => {
  const user = await start('app', approveThenSwap())
  const [approval, swap] = (await user.ask('Swap')).pages.at(-1).commits
  expect(user.requests.at(-1).last).toContain('"tx_ids":[2],"waits_for_tx_ids":[1]')
  expect(swap.review.request.simulation).toMatchObject({
    status: 'passed',
    balanceChanges: [{ symbol: 'USDC', amount: '1000000', step: 1 }, { symbol: 'WETH' }],
  })
  expect((await user.attempt(swap)).text).toContain('commit_predecessor_pending')
  await user.sign(approval)
  expect((await user.sign(swap)).status).toBe('success')
  expect(await outcomesTold(user)).toEqual(['confirmed', 'confirmed'])
})

test('a swap ends with its rejected approval', async () => {
  const user = await start('app', approveThenSwap())
  const [approval, swap] = (await user.ask('Swap')).pages.at(-1).commits
  await user.reject(approval)
  expect((await user.commit(swap)).failure_code).toBe('predecessor_failed')
  expect(await outcomesTold(user)).toEqual(['rejected', 'skipped'])
})

/** The cards of a swap as the page has them, with the swap's simulated. */
async function simulatedSwap(amount?, order?) {
  const { info } = await start('app', approveThenSwap(amount, order))
  const { conversation, wallet, ask } = await connect(
    { info },
    {
      fetch: (url, init) =>
        fetch(url, { ...init, headers: [...init.headers, [launchTokenHeader, info.launchToken]] }),
    },
  )
  await ask('Swap', 'app')
  const cards = () => cardsOf(conversation.state.thread)
  await until(() => cards()[1]?.request.length)
  await new CardChecker({
    conversation,
    client: () => createClient({ transport: http(info.chain.rpcUrl) }),
    surroundings: () => ({ facts: {}, abis: {}, wallet, unresolved: [], now: Date.now() }),
  }).simulate(cards()[1])
  const signer = { kind: 'wallet', address: wallet.address }
  const refusal = (card) => commitGate(card, { signer, risks: [] }).refusal
  return { cards, refusal, thread: conversation.state.thread }
}

test("the page shows the swap's own effects, and holds it until it passes by itself", async () => {
  const { cards, refusal, thread } = await simulatedSwap()
  const swap = cards()[1]
  expect(swap.state).toBe('Ready')
  expect(swap.simulation.backend.steps).toHaveLength(1)
  expect(swap.simulation.chain.steps).toMatchObject([
    { changes: [{ asset: usdc, amount: 1_000_000n }, { asset: weth }], grants: [] },
  ])
  expect(refusal(swap)).toBe('It needs an earlier request to land first.')

  for (const state of ['confirmed', 'rejected']) {
    const [approval] = cards()[0].request
    const steps = new Map(thread.steps).set(approval.id, { ...approval, state })
    expect(refusal(cardsOf({ ...thread, steps })[1])).toMatch(/^Simulate first/)
  }
})

test.each([
  [[1, 2], 'passed'],
  [[2, 1], 'failed'],
])('asking for %j of one simulation has %s the check on order', async (order, status) => {
  const { cards, thread } = await simulatedSwap(undefined, order)
  expect(conductChecks(thread, cards())[1].status).toBe(status)
})

test('a swap that its approval does not cover is Blocked', async () => {
  const swap = (await simulatedSwap('2000000')).cards()[1]
  expect(swap.state).toBe('Blocked')
  expect(swap.review.status).toBe('failed')
  expect(swap.simulation.chain.verdict).toBe('reverted')
})
