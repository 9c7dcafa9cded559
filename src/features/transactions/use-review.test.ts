import { expect, onTestFinished, test } from 'vitest'
import { cardsOf } from '#core/thread/cards.ts'
import { Conversation } from '#core/thread/conversation.ts'
import { startAnvil } from '#sandbox/chain/start-anvil.ts'
import { createBrowser } from '#state/testing/browser.ts'
import { checkerFor } from './use-review.ts'

test("on a fork from last week, a deadline of that week is judged by the chain's clock", async () => {
  const chainId = 8453
  const anvil = await startAnvil(chainId)
  onTestFinished(() => anvil.stop())
  const place = { backendUrl: 'http://127.0.0.1:1' }
  const chain = { id: chainId, name: 'Fork', rpcUrl: anvil.url, fork: { symbol: 'ETH' } }
  const tab = await createBrowser({ sandbox: { ...place, chain, apps: {} } }).open()
  const client = tab.rpcs.client(place, chainId)
  const rpc = (method, ...params) => client.request({ method, params })
  const then = Math.floor(Date.now() / 1000) - 7 * 86_400
  const [from, to] = ['1', '2'].map((digit) => `0x${digit.repeat(40)}`)
  // if (deadline < block.timestamp) revert
  const deadline = (then + 600).toString(16)
  await rpc('anvil_setCode', to, `0x4263${deadline}10600b57005b5f5ffd`)
  await rpc('anvil_setBalance', from, '0xde0b6b3a7640000')
  await rpc('evm_setTime', then)
  await rpc('evm_mine')

  const session = { simulate: async () => ({ verdict: 'passed', steps: [] }) }
  const conversation = new Conversation({ session })
  const staged = new Map([[0, { id: '0', chainId, from, call: { to, value: 0n, data: '0x' } }]])
  const card = () => cardsOf({ ...conversation.state.thread, staged })[0]
  await checkerFor(tab, place, conversation, card()).simulate(card())
  expect(card().simulation.chain.verdict).toBe('passed')
  expect(tab.rpcs.forkNow(place, chainId) / 1000).toBeCloseTo(then, -2)
})
