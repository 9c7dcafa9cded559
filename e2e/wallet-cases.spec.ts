import { expect } from '@playwright/test'
import { parseGwei } from 'viem'
import {
  button,
  cards,
  expectState,
  simulateAndCommit,
  stage,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const payee = '0x3333333333333333333333333333333333333333'
const transfer = { app: 'default', prompt: `Transfer 0.25 ETH to ${payee}` }
const swap = { app: 'swap', prompt: 'Swap 100 USDC for WETH' }
const send = 'eth_sendTransaction'
const report = /^POST .*\/report$/

async function commit(page, request = transfer) {
  const card = await stage(page, request)
  await simulateAndCommit(card)
  return card
}

async function expectEnd(page, state, reply) {
  await expectState(cards(page).first(), state)
  await expect(cards(page).first()).toContainText('App notified')
  await expect(transcript(page)).toContainText(reply)
}

const expectConfirmed = (page) => expectEnd(page, 'Confirmed', 'It is confirmed on the chain.')

for (const [name, change, state, words] of [
  ['a speed-up', () => ({}), 'Confirmed', 'App notified'],
  ['a cancel', (self) => ({ to: self, value: 0n }), 'Cancelled', 'cancelled in the wallet'],
  ['a replacement', () => ({ value: 1n }), 'Cancelled', 'a different transaction in its place'],
]) {
  test(`${name} ends as ${state}, across a reload`, async ({ page, wallet, chain }) => {
    const card = await stage(page, transfer)
    await chain.setAutomine(false)
    const reported = page.waitForResponse('**/report')
    await simulateAndCommit(card)
    await reported
    await page.reload()
    await expectState(card, 'Pending')

    const { to, value, nonce } = await chain.getTransaction({ hash: wallet.hashes[0] })
    const hash = await chain.sendTransaction({
      ...{ account: wallet.account, to, value, nonce, ...change(wallet.address) },
      ...{ gas: 21_000n, maxFeePerGas: parseGwei('90'), maxPriorityFeePerGas: parseGwei('40') },
    })
    await chain.mine({ blocks: 3 })
    await chain.setAutomine(true)
    await expectEnd(page, state, state === 'Confirmed' ? hash : 'withdrew the request after')
    await expect(card).toContainText(words)
    expect(wallet.requestsFor(send)).toHaveLength(1)
  })
}

test('a hash that is never mined is neither success nor failure', async ({ page, wallet }) => {
  await page.clock.install()
  const hash = wallet.neverMineNext()
  const card = await commit(page)
  await expectState(card, 'Pending')
  await page.clock.fastForward(31_000)
  await expect(card).toContainText('The chain has not seen this hash.')
  await button(card, 'Check again').click()
  await expectState(card, 'Pending')
  await expect(card).toContainText(hash.slice(0, 6))
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeEditable()
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('a mined revert shows its hash and stops the later steps', async ({ page, wallet }) => {
  wallet.setNextGas(25_000n)
  const card = await commit(page, swap)
  await expectEnd(page, 'Reverted', 'That did not go through as planned.')
  await expect(card).toContainText(wallet.hashes[0].slice(0, 6))
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('steps go one at a time, and the App learns which landed', async ({ page, wallet, chain }) => {
  const card = await stage(page, swap)
  await chain.setAutomine(false)
  wallet.approveNext()
  wallet.rejectNext()
  await simulateAndCommit(card)
  // The receipt has been asked for twice, so a whole poll has passed without a second prompt.
  const asksForReceipt = (request) => request.postData()?.includes('eth_getTransactionReceipt')
  await page.waitForRequest(asksForReceipt)
  await page.waitForRequest(asksForReceipt)
  expect(wallet.requestsFor(send)).toHaveLength(1)

  await chain.mine({ blocks: 1 })
  await chain.setAutomine(true)
  await expectEnd(page, 'Partly landed', 'Only 1 of 2 steps landed.')
  expect(wallet.requestsFor(send)).toHaveLength(2)
  expect(wallet.requestsFor('wallet_sendCalls')).toEqual([])
})

test('a swap is one bundle, which is found after a reload', async ({ page, wallet, chain }) => {
  await wallet.upgrade()
  const card = await stage(page, swap)
  await chain.setAutomine(false)
  await simulateAndCommit(card)
  await expect.poll(() => wallet.requestsFor('wallet_getCallsStatus')).not.toEqual([])
  await page.reload()
  await expectState(card, 'Pending')

  await chain.mine({ blocks: 1 })
  await chain.setAutomine(true)
  await expectEnd(page, 'Confirmed', 'confirmed on the chain')
  expect(wallet.requestsFor('wallet_sendCalls')).toMatchObject([
    { params: [{ atomicRequired: true, calls: [{}, {}] }] },
  ])
  expect(wallet.requestsFor(send)).toEqual([])
})

test.describe('a wallet on another chain', () => {
  test.use({ walletOptions: { chainId: 1, chains: {} } })

  test('sends only once it has really switched', async ({ page, wallet, playground }) => {
    const { id } = playground.info.chain
    wallet.rejectNext('wallet_switchEthereumChain')
    const card = await commit(page)
    await expect(card).toContainText('The wallet did not switch')
    await expectState(card, 'Ready')

    // This wallet adds a chain without moving to it, and answers a switch before it has moved.
    const late = []
    wallet.onNext('wallet_addEthereumChain', async (_, proceed) => {
      await proceed()
      await wallet.switchChain(1)
      late.push(wallet.switchLateNext())
    })
    await button(card, 'Commit').click()
    await expect.poll(() => wallet.requestsFor('wallet_switchEthereumChain')).toHaveLength(3)
    const asked = wallet.requestsFor('eth_chainId').length
    await expect.poll(() => wallet.requestsFor('eth_chainId').length).toBeGreaterThan(asked + 2)
    expect(wallet.requestsFor(send)).toEqual([])

    await late[0].release()
    await expectConfirmed(page)
    expect(wallet.requestsFor(send)).toMatchObject([
      { chainId: id, params: [{ chainId: `0x${id.toString(16)}`, from: wallet.address }] },
    ])
  })
})

test('an internal error after a broadcast is traced, not resent', async ({ page, wallet }) => {
  wallet.failNext(send, { broadcast: true })
  await commit(page)
  await expectConfirmed(page)
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('Enter hash takes only the transaction of this step', async ({ page, wallet, chain }) => {
  const card = await stage(page, transfer)
  const other = await chain.sendTransaction({ account: wallet.account, to: payee, value: 1n })
  await chain.waitForTransactionReceipt({ hash: other })
  await chain.setAutomine(false)
  wallet.failNext(send, { broadcast: true })
  await simulateAndCommit(card)
  await expectState(card, 'Unknown')
  await button(card, 'Enter hash').click()
  const enter = async (hash) => {
    await card.getByLabel('Transaction hash').fill(hash)
    await button(card, 'Use hash').click()
  }
  await enter(other)
  await expect(card).toContainText('That transaction is a different one from this step.')
  await enter(wallet.hashes[0])
  await expectState(card, 'Pending')
  await chain.mine({ blocks: 1 })
  await chain.setAutomine(true)
  await expectConfirmed(page)
})

test('an internal error with no broadcast stays Unknown', async ({ page, wallet }) => {
  wallet.failNext()
  const card = await commit(page)
  await expectState(card, 'Unknown')
  await expect(card).toContainText('could pay twice')
  await button(card, 'Check again').click()
  await button(card, 'Dismiss').click()
  await expect(card).toContainText('You dismissed it without knowing whether it was sent.')
  await expect(button(card, 'Commit')).toHaveCount(0)
  await expect(card).not.toContainText('App notified')
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('double clicks in two tabs open the wallet once', async ({ page, context, wallet }) => {
  const card = await stage(page, transfer)
  await expectState(card, 'Ready')
  await button(card, 'Simulate').click()
  await expect(button(card, 'Commit')).toBeEnabled()
  const second = await context.newPage()
  await second.goto(page.url())
  const commitButtons = [page, second].map((tab) => button(cards(tab).first(), 'Commit'))
  await expect(commitButtons[1]).toBeEnabled()

  // All four clicks fall before either tab can disable its button.
  const handles = await Promise.all(commitButtons.map((each) => each.elementHandle()))
  const prompt = wallet.holdNext()
  await Promise.all(handles.map((each) => each.evaluate((it) => [it.click(), it.click()])))
  for (const tab of [page, second]) await expectState(cards(tab).first(), 'In wallet')
  prompt.release()
  for (const tab of [page, second]) await expectConfirmed(tab)
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('a reload while the prompt is open never prompts again', async ({ page, wallet }) => {
  const prompt = wallet.holdNext()
  const card = await commit(page)
  await prompt.opened
  await page.reload()
  await expectState(card, 'Unknown')
  await expect(card).toContainText('The page closed while the wallet was open.')
  prompt.release()
  await expectConfirmed(page)
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('a journal that cannot be saved keeps the wallet shut', async ({ page, wallet }) => {
  await page.addInitScript(() => {
    const { put } = IDBObjectStore.prototype
    IDBObjectStore.prototype.put = function (value, key) {
      const isLastSave = this.name === 'journal' && value.steps[0].progress.state === 'prompting'
      if (isLastSave) throw new DOMException('The disk is full.', 'QuotaExceededError')
      return put.call(this, value, key)
    }
  })
  const card = await commit(page)
  await expect(card).toContainText('The commit journal cannot be saved in this browser.')
  await expectEnd(page, 'Failed', 'no step landed')
  expect(wallet.requestsFor(send)).toEqual([])
})

test('a recipient changed after review never reaches the wallet', async ({ page, wallet }) => {
  const card = await commit(page, { app: 'faults', prompt: 'Change the recipient after review' })
  await expectState(card, 'Mismatched')
  await expect(card).toContainText('so the wallet was not opened')
  await expect(card).toContainText(/to\s*reviewed\s+(0x\w{40})\s*actual\s+(?!\1)0x\w{40}/)
  expect(wallet.requestsFor(send)).toEqual([])
})

test('a report that fails is retried', async ({ page, wallet, startProxy, guards }) => {
  guards.allowErrors(/\/report/)
  const proxy = await startProxy()
  const mend = proxy.dropRequest(report)
  wallet.rejectNext()
  const card = await commit(page, { ...transfer, backend: proxy.url })
  await expectState(card, 'Rejected')
  await expect.poll(() => proxy.requests.some(({ path }) => path.endsWith('/report'))).toBe(true)
  await expect(card).toContainText('App not yet notified')
  mend()
  await expectEnd(page, 'Rejected', 'You rejected the request')
})

test('an outcome outlives the sign-in', async ({ page, wallet, startProxy, guards }) => {
  guards.allowErrors(/401/)
  const proxy = await startProxy()
  const prompt = wallet.holdNext()
  const card = await commit(page, { ...transfer, backend: proxy.url })
  await prompt.opened
  proxy.answer(/\/api\/commits\//, { status: 401 })
  prompt.release()
  await expectState(card, 'Confirmed')
  await expect(card).toContainText('The App can no longer be notified')
})
