import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { cardsOf, isOpen } from '../thread/cards.ts'
import { Conversation } from '../thread/conversation.ts'
import { awaitEnding, awaitFollowUp } from './await-app.ts'
import { journeyFromThread } from './journey-from-thread.ts'
import { JourneyWallet } from './journey-wallet.ts'
import { journeyOf, startBench, unpassed } from './testing/bench.ts'

const commit = (wallet, card) => wallet.commit(card)
const reject = (wallet, card) => wallet.reject(card)
const sign = async (wallet, card, account) =>
  wallet.pretend(card, {
    signature: await account.signTypedData(JSON.parse(card.steps[0].payload.json)),
  })

/** A user's chat of one message, and their answer to what the App then asks of the wallet. */
async function chat({ backend, guest, chain }, app, text, answer) {
  const account = privateKeyToAccount(generatePrivateKey())
  const wallet = { address: account.address, chainId: 31337 }
  const sessionId = crypto.randomUUID()
  const session = backend.session(sessionId, { token: () => guest.token }, { name: app })
  const conversation = new Conversation({ session })
  const leaving = new AbortController()
  const limits = { signal: leaving.signal, seconds: 20, wakeMs: 10_000 }
  try {
    await conversation.send({ text, app: { name: app }, wallet })
    void conversation.follow(leaving.signal)
    await awaitEnding(conversation, 0, limits)
    if (answer) {
      const before = conversation.state.thread
      const origin = { backendUrl: backend.url, protocol: backend.protocol, sessionId }
      const user = new JourneyWallet(conversation, origin, chain, leaving.signal)
      await answer(user, cardsOf(before).find(isOpen), account)
      expect(await awaitFollowUp(conversation, before, limits)).toBe('answered')
    }
    return journeyFromThread(conversation.state.thread, { title: text, app, wallet })
  } finally {
    leaving.abort()
  }
}

describe.each(['g2', 'actions', 'june'])('a thread saved on %s', (protocol) => {
  let bench: Awaited<ReturnType<typeof startBench>>
  beforeAll(async () => {
    bench = await startBench(protocol)
  })
  afterAll(() => bench.stop())

  const swap = 'Swap 10 USDC for WETH'
  test.concurrent.each([
    ['a quote', 'swap', 'Quote 10 USDC for WETH', undefined, 'get_quote', 0],
    ['a committed swap', 'swap', swap, commit, 'build_swap', 0],
    ['a rejected swap', 'swap', swap, reject, 'build_swap', 0],
    ['a staged deposit', 'vaults', 'Deposit 5 USDC', undefined, 'rank_vaults', 2],
    ['a signed order', 'orders', 'Sell 100 USDC for 0.04 WETH', sign, 'build_order', 0],
  ])('passes when run again: %s', async (_, app, prompt, answer, tool, pending) => {
    const saved = await chat(bench, app, prompt, answer)
    expect(journeyOf(saved)).toMatchObject({
      turns: [{ prompt, expected_tools: { must_call: expect.arrayContaining([tool]) } }],
      final_assertion: { user_state: { pending_txs: { min_count: pending, max_count: pending } } },
    })
    const run = await bench.run(saved)
    expect(unpassed(run)).toEqual([])
    expect(run.verdict).toBe('passed')
  })
})
