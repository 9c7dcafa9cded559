import { parseGwei, toHex } from 'viem'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { recordKey } from '#core/commit/commit-record.ts'
import { appNoticeOf } from '#core/review/app-notice.ts'
import { notesOf } from '#core/review/card-notes.ts'
import { commitGate } from '#core/review/commit-gate.ts'
import { reviewCard } from '#core/review/review.ts'
import { cardsOf } from '#core/thread/cards.ts'
import { activeTurn } from '#core/thread/thread.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { chainClient } from '../../../e2e/support/chain-client.ts'
import { createWalletCore, walletError } from '../../../e2e/support/wallet-core.ts'
import { createBrowser, until } from '../testing/browser.ts'

const sandbox = await startSandbox({ paceMs: 0, guestSignInsPerHour: 1000 })
afterAll(() => sandbox.stop())
const chain = chainClient(sandbox.info.chain)
const beside = () => createBrowser({ sandbox: sandbox.info })

const transfer = 'Transfer 0.25 ETH to 0x3333333333333333333333333333333333333333'
const swap = 'Swap 100 USDC for WETH'
const reject = () => Promise.reject(walletError(4001, 'User rejected the request.'))

const cardOf = (tab) =>
  tab.state().conversation && cardsOf(tab.state().conversation.state.thread)[0]
const reach = (tab, state) => until(() => cardOf(tab)?.state === state)
const hear = (tab, words) => until(() => tab.answers().join().includes(words))
const notice = (tab) => appNoticeOf(cardOf(tab))?.title
const threadOf = (tab) => tab.state().conversation.state.thread
const review = (tab, card = cardOf(tab)) =>
  reviewCard(card, {
    ...{ facts: {}, abis: {}, now: Date.now(), chainName: String },
    unresolved: tab.commits.earlierCalls(tab.info(), threadOf(tab), card),
    wallet: tab.wallet.stateAt(tab.info()),
  })
const said = (tab) => JSON.stringify(notesOf(cardOf(tab), review(tab)))
const commit = (tab) =>
  tab.commits.commit(tab.thread().origin(), cardOf(tab).request, async () => {})

async function expectEnd(tab, state, reply) {
  await hear(tab, reply)
  await until(() => notice(tab) === 'App notified')
  expect(cardOf(tab).state).toBe(state)
}

async function stage(tab, prompt) {
  await tab.thread().send(prompt)
  await until(() => cardOf(tab)?.request.length === (cardOf(tab)?.request[0]?.count ?? 1))
}

/** A request that waits for an extension. Each of `answers` answers one send in its place. */
async function withExtension(search, prompt, ...answers) {
  const { id, rpcUrl } = sandbox.info.chain
  const wallet = createWalletCore({ chainId: id, chains: { [id]: rpcUrl } }, async () => {})
  const [address] = await wallet.answer('eth_requestAccounts', [])
  const send = vi.fn((call) => {
    const proceed = (change?) => wallet.answer('eth_sendTransaction', [{ ...call, ...change }])
    return answers.shift()?.(proceed) ?? proceed()
  })
  const tab = await beside().open(search)
  await tab.connectExtension(address, id, ({ method, params = [] }) =>
    method === 'eth_sendTransaction' ? send(params[0]) : wallet.answer(method, params),
  )
  await stage(tab, prompt)
  return { tab, send, account: wallet.account }
}

async function stopMining() {
  await chain.setAutomine(false)
  onTestFinished(() => chain.setAutomine(true))
}

async function resumeMining() {
  await chain.mine({ blocks: 3 })
  await chain.setAutomine(true)
}

async function startProxy() {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  return proxy
}

test.for([
  ['a cancel', (self) => ({ to: self, value: 0n }), 'cancelled in the wallet'],
  ['a replacement', () => ({ value: 1n }), 'a different transaction in its place'],
])('%s ends as Cancelled, across a reload', async ([, change, words]) => {
  const { tab, send, account } = await withExtension('', transfer)
  await stopMining()
  void commit(tab)
  await until(() => cardOf(tab).steps[0].progress?.told === 'sent')
  const { to, value, nonce } = await chain.getTransaction({ hash: cardOf(tab).steps[0].hash })
  const later = await tab.reload()
  await reach(later, 'Pending')

  await chain.sendTransaction({
    ...{ account, to, value, nonce, ...change(account.address) },
    ...{ gas: 21_000n, maxFeePerGas: parseGwei('90'), maxPriorityFeePerGas: parseGwei('40') },
  })
  await resumeMining()
  await expectEnd(later, 'Cancelled', 'withdrew the request after')
  expect(said(later)).toContain(words)
  const [{ hash, progress }] = cardOf(later).steps
  const { gasUsed, effectiveGasPrice } = await chain.getTransactionReceipt({ hash })
  // Another transaction's fee is not this card's.
  expect(progress.mined?.fee).toBe(
    words.includes('cancelled') ? gasUsed * effectiveGasPrice : undefined,
  )
  expect(send).toHaveBeenCalledOnce()
})

test('a mined revert keeps its hash and stops the later steps', async () => {
  const starve = (proceed) => proceed({ gas: toHex(25_000) })
  const { tab, send } = await withExtension('?app=swap', swap, starve)
  await commit(tab)
  await expectEnd(tab, 'Reverted', 'That did not go through as planned.')
  expect(cardOf(tab).steps[0].hash).toBe(await send.mock.results[0].value)
  expect(send).toHaveBeenCalledOnce()
})

test('steps go one at a time, and the App learns which landed', async () => {
  const { tab, send } = await withExtension('?app=swap', swap, (proceed) => proceed(), reject)
  await stopMining()
  const requests = vi.spyOn(globalThis, 'fetch')
  onTestFinished(() => requests.mockRestore())
  const asksForReceipt = ([, init]) => `${init?.body}`.includes('eth_getTransactionReceipt')
  void commit(tab)
  // The receipt has been asked for twice, so a whole poll has passed without a second prompt.
  await until(() => requests.mock.calls.filter(asksForReceipt).length >= 2)
  expect(send).toHaveBeenCalledOnce()

  await resumeMining()
  await expectEnd(tab, 'Partly landed', 'Only 1 of 2 steps landed.')
  expect(send).toHaveBeenCalledTimes(2)
})

test('an internal error after a broadcast is traced, not resent', async () => {
  const { tab, send } = await withExtension('', transfer, async (proceed) => {
    await proceed()
    throw walletError(-32603, 'Internal JSON-RPC error.')
  })
  await commit(tab)
  await expectEnd(tab, 'Confirmed', 'It is confirmed on the chain.')
  expect(send).toHaveBeenCalledOnce()
})

const sendAndReject = (proceed) => proceed().then(reject)
const payTwice = (tab, card) => review(tab, card).risks.find(({ rule }) => rule === 'mayPayTwice')

async function askAgain(tab) {
  await until(() => !activeTurn(threadOf(tab)))
  const count = cardsOf(threadOf(tab)).length
  await tab.thread().send(transfer)
  await until(() => cardsOf(threadOf(tab))[count]?.state === 'Ready')
  return cardsOf(threadOf(tab))[count]
}

test('a send that the wallet then calls rejected is Confirmed', async () => {
  const { tab, send } = await withExtension('', transfer, sendAndReject)
  await commit(tab)
  await expectEnd(tab, 'Confirmed', 'It is confirmed on the chain.')
  expect(said(tab)).toContain('The wallet said that it had sent nothing')
  expect(send).toHaveBeenCalledOnce()
})

test('asking again warns while a refused send is in the pool, and once it has landed', async () => {
  const { tab } = await withExtension('', transfer, sendAndReject)
  await stopMining()
  await commit(tab)
  expect([cardOf(tab).state, notice(tab)]).toEqual(['Unknown', undefined])
  const second = await askAgain(tab)
  const before = payTwice(tab, second)
  expect(before.text).toMatch(/may have gone through.* Its card is in this thread\.$/)

  await resumeMining()
  await until(() => cardOf(tab).steps[0].progress?.state === 'confirmed')
  expect(payTwice(tab, second).text).toContain('has landed')
  expect(payTwice(tab, second).id).not.toBe(before.id)
  await hear(tab, 'It is confirmed on the chain.')
  expect(payTwice(tab, await askAgain(tab))).toBeUndefined()
})

test('a send that shows only after the App heard of a rejection warns the next try', async () => {
  const late = vi.fn(reject)
  const { tab } = await withExtension('', transfer, late)
  await commit(tab)
  await expectEnd(tab, 'Rejected', 'You rejected the request')
  await late.mock.calls[0][0]()
  await until(() => notice(tab) === 'The App has not heard that this was sent')
  await reach(tab, 'Confirmed')
  expect(payTwice(tab, await askAgain(tab)).text).toContain('has landed')
})

test('an ordinary rejection carries no warning, and takes no credit for the next try', async () => {
  const { tab } = await withExtension('', transfer, reject)
  await commit(tab)
  await expectEnd(tab, 'Rejected', 'You rejected the request')
  const second = await askAgain(tab)
  expect([said(tab), payTwice(tab, second)]).toEqual(['[]', undefined])
  await tab.commits.commit(tab.thread().origin(), second.request, async () => {})
  await tab.commits.committer.resume(
    recordKey(tab.thread().origin(), cardOf(tab).outcome.requestId),
  )
  expect(cardsOf(threadOf(tab)).map(({ state }) => state)).toEqual(['Rejected', 'Confirmed'])
})

test('the warning names the other thread, and ends with its chain', async () => {
  const fail = () => Promise.reject(walletError(-32603, 'Internal JSON-RPC error.'))
  const { tab } = await withExtension('', transfer, fail)
  await commit(tab)
  await tab.thread().rename('Rent')
  const elsewhere = { backendUrl: tab.info().backendUrl, sessionId: 'another' }
  const earlier = () => tab.commits.earlierCalls(elsewhere, threadOf(tab), cardOf(tab))
  expect(earlier()).toMatchObject([{ thread: { title: 'Rent' } }])

  // To the page, a record of another instance is all that a restart leaves.
  const [record] = tab.storage.journal.getState().values()
  const { instanceId } = await chain.request({ method: 'anvil_metadata' })
  expect(record.origin.chainInstance).toBe(instanceId)
  const old = { ...record, origin: { ...record.origin, chainInstance: '0x01' } }
  await tab.storage.journal.put(old)
  expect(earlier()).toEqual([])
  await expect(tab.commits.committer.resume(record.key)).rejects.toThrow('has been restarted')
})

test('a journal that cannot be saved keeps the wallet shut', async () => {
  const { tab, send } = await withExtension('', transfer)
  const { put } = IDBObjectStore.prototype
  onTestFinished(() => void Object.assign(IDBObjectStore.prototype, { put }))
  IDBObjectStore.prototype.put = function (value, key) {
    const isLastSave = this.name === 'journal' && value.steps[0].progress.state === 'prompting'
    if (isLastSave) throw new DOMException('The disk is full.', 'QuotaExceededError')
    return put.call(this, value, key)
  }
  await expect(commit(tab)).rejects.toThrow('The commit journal cannot be saved in this browser.')
  await expectEnd(tab, 'Failed', 'no step landed')
  expect(send).not.toHaveBeenCalled()
})

test('a report that fails is retried', async () => {
  const proxy = await startProxy()
  const mend = proxy.dropRequest(/^POST .*\/report$/)
  const { tab } = await withExtension(`?backend=${proxy.url}`, transfer, reject)
  void commit(tab)
  await reach(tab, 'Rejected')
  await until(() => proxy.requests.some(({ path }) => path.endsWith('/report')))
  expect(notice(tab)).toBe('App not yet notified')
  mend()
  await expectEnd(tab, 'Rejected', 'You rejected the request')
})

test('an outcome outlives the sign-in', async () => {
  const proxy = await startProxy()
  const { tab } = await withExtension(`?backend=${proxy.url}`, transfer, (proceed) => {
    proxy.answer(/\/api\/commits\//, { status: 401 })
    return proceed()
  })
  await commit(tab)
  await reach(tab, 'Confirmed')
  await until(() => notice(tab) === 'The App can no longer be notified')
})

test('seven tabs commit from one Sandbox wallet', { timeout: 60_000 }, async () => {
  const browser = beside()
  const tabs = []
  for (let count = 0; count < 7; count++) {
    const tab = await browser.open()
    await tab.connectWallet('sandbox')
    await stage(tab, transfer)
    tabs.push(tab)
  }
  for (const tab of tabs) {
    void commit(tab)
    await until(() => /Pending|Confirmed/.test(cardOf(tab).state))
  }
  for (const tab of tabs) await expectEnd(tab, 'Confirmed', 'It is confirmed on the chain.')
})

test.for([
  ['Request a Solana signature', 'It is a Solana request'],
  ['Request a signature without broadcast', 'signed but not sent'],
  ['Request one that Aomi signs', 'Aomi signs or sends this one itself'],
])('"%s" is Blocked with its reason, and can be rejected', async ([prompt, reason]) => {
  const { tab, account } = await withExtension('?app=faults', prompt)
  await reach(tab, 'Blocked')
  expect(said(tab)).toContain(reason)
  const signer = { kind: 'wallet', address: account.address }
  expect(commitGate(cardOf(tab), { signer, risks: [] }).refusal).toContain(reason)
  await tab.commits.committer.reject(tab.thread().origin(), cardOf(tab).request)
  await until(() => notice(tab) === 'App notified')
  expect(cardOf(tab).state).toBe('Rejected')
})
