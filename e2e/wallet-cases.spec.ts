import { expect } from '@playwright/test'
import { parseGwei } from 'viem'
import {
  button,
  cards,
  expectState,
  say,
  simulateAndCommit,
  stage,
  stageNext,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { walletError } from './support/wallet-core.ts'

const payee = '0x3333333333333333333333333333333333333333'
const transfer = { app: 'default', prompt: `Transfer 0.25 ETH to ${payee}` }
const swap = { app: 'swap', prompt: 'Swap 100 USDC for WETH' }
const send = 'eth_sendTransaction'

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

test('a speed-up ends as Confirmed, across a reload', async ({ page, wallet, chain }) => {
  const card = await stage(page, transfer)
  await chain.setAutomine(false)
  const reported = page.waitForResponse('**/report')
  await simulateAndCommit(card)
  await reported
  await page.reload()
  await expectState(card, 'Pending')

  const { to, value, nonce } = await chain.getTransaction({ hash: wallet.hashes[0] })
  const hash = await chain.sendTransaction({
    ...{ account: wallet.account, to, value, nonce },
    ...{ gas: 21_000n, maxFeePerGas: parseGwei('90'), maxPriorityFeePerGas: parseGwei('40') },
  })
  await chain.mine({ blocks: 3 })
  await chain.setAutomine(true)
  await expectEnd(page, 'Confirmed', hash)
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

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
  test.use({ walletOptions: { chainId: 1, chains: { 10: null } } })

  test('sends only once it has really switched', async ({ page, wallet, playground }) => {
    const { id } = playground.info.chain
    wallet.rejectNext('wallet_switchEthereumChain')
    const card = await commit(page)
    await expect(card).toContainText('The wallet did not switch')
    await expectState(card, 'Ready')
    // The error goes when the wallet moves, and does not come back with it.
    await wallet.switchChain(10)
    await wallet.switchChain(1)
    await expect(card.getByRole('alert')).toHaveCount(0)

    // This wallet adds a chain without moving to it, and answers a switch before it has moved.
    const late = []
    wallet.onNext('wallet_addEthereumChain', async (_, proceed) => {
      await expect(card).toContainText('Your wallet is asking to add')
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

test('an Unknown step takes only its own hash, and with no broadcast can be dismissed', async ({
  page,
  wallet,
  chain,
}) => {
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
  // The backend can say so before the page has the receipt. Until then, asking again is a risk.
  await expect(card.getByRole('region', { name: /What moved/ })).toBeVisible()

  wallet.failNext()
  await simulateAndCommit(await stageNext(page, transfer.prompt))
  await expectState(card, 'Unknown')
  await expect(card).toContainText('could pay twice')
  await button(card, 'Check again').click()
  await button(card, 'Dismiss').click()
  await expect(card).toContainText('You dismissed it without knowing whether it was sent.')
  await expect(button(card, 'Commit')).toHaveCount(0)
  await expect(card).not.toContainText('App notified')
  expect(wallet.requestsFor(send)).toHaveLength(2)
})

test('the warning on a second try outlasts the first, which the wallet called rejected', async ({
  page,
  wallet,
  chain,
}) => {
  const first = await stage(page, transfer)
  await chain.setAutomine(false)
  wallet.onNext(send, async (_, proceed) => {
    await proceed()
    throw walletError(4001, 'User rejected the request.')
  })
  await simulateAndCommit(first)
  await expect(first).toContainText('The wallet said that it sent nothing')
  const second = await stageNext(page, transfer.prompt)
  await expect(second).toContainText('may have gone through')
  await chain.mine({ blocks: 1 })
  await chain.setAutomine(true)
  await expect(second).toContainText('An earlier transaction like this one has landed.')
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

test('neither a reload in mid-prompt nor a recipient changed after review opens the wallet', async ({
  page,
  wallet,
}) => {
  const prompt = wallet.holdNext()
  const card = await commit(page)
  await prompt.opened
  await page.reload()
  await expectState(card, 'Unknown')
  await expect(card).toContainText('The page closed while the wallet was open.')
  prompt.release()
  await expectConfirmed(page)
  expect(wallet.requestsFor(send)).toHaveLength(1)

  await page.getByRole('link', { name: /^faults/ }).click()
  await say(page, 'Change the recipient after review')
  await simulateAndCommit(card)
  await expectState(card, 'Mismatched')
  await expect(card).toContainText('so the wallet was not opened')
  await expect(card).toContainText(/to\s*reviewed\s+(0x\w{40})\s*actual\s+(?!\1)0x\w{40}/)
  expect(wallet.requestsFor(send)).toHaveLength(1)
})

test('a payee that imitates one paid in another thread is a serious risk', async ({
  page,
  wallet,
}) => {
  await commit(page)
  await expectConfirmed(page)
  const imitation = '0x3333719204857710293846501928374650193333'
  await button(page, 'New thread').first().click()
  await say(page, `Transfer 0.25 ETH to ${imitation}`)
  const card = page.getByRole('article', { name: 'Send 0.25 ETH to 0x33337192…3333' })
  await button(card, 'Simulate').click()
  await expect(card).toContainText(`paid before. Compare it: ${imitation} is not ${payee}`)
  await expect(card.getByRole('checkbox')).toBeVisible()
  await expect(button(card, 'Commit')).toBeDisabled()
  expect(wallet.requestsFor(send)).toHaveLength(1)
})
