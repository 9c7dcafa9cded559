import { expect } from '@playwright/test'
import { erc20Abi, formatUnits, parseEther } from 'viem'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  stage,
  stageNext,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const swap = { app: 'swap', prompt: 'Swap 100 USDC for WETH' }
const payee = '0x3333333333333333333333333333333333333333'
const transfer = { app: 'default', prompt: `Transfer 0.25 ETH to ${payee}` }

async function expectSwapMined(page, card, { chain, contracts }) {
  await expectState(card, 'Confirmed')
  await expect(card).toContainText('App notified')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')

  const owner = await card.locator('header').getByRole('button').getAttribute('title')
  const balance = (address) =>
    chain.readContract({ address, abi: erc20Abi, functionName: 'balanceOf', args: [owner] })
  expect(await balance(contracts.usdc)).toBe(9_900_000_000n)
  const moved = card.getByRole('region', { name: /What moved/ })
  await expect(moved).toContainText('− 100 USDC')
  await expect(moved).toContainText(/Network fee paid: 0\.0\d+ ETH/)
  await expect(moved).toBeInViewport({ ratio: 1 })
  await expect(moved).toContainText(`+ ${formatUnits(await balance(contracts.weth), 18)} WETH`)
}

test('a newcomer swaps with the Sandbox wallet', async ({ page, playground }) => {
  await page.goto('/')
  await page.getByRole('link', { name: /^swap/ }).click()
  await connectWallet(page, 'Sandbox wallet')
  await page.getByRole('button', { name: swap.prompt }).click()
  const card = cards(page).first()
  await simulateAndCommit(card)
  await expectSwapMined(page, card, playground)

  await page.reload()
  await expectState(card, 'Confirmed')
  await expect(page.getByRole('button', { name: /^Account/ })).toBeVisible()
})

test('a swap is put into words, and an injected wallet gets its steps in order and no fee', async ({
  page,
  wallet,
  playground,
}) => {
  const card = await stage(page, swap)
  await expectState(card, 'Ready')
  await expect(button(card, 'Commit')).toBeDisabled()
  await expect(button(card, 'Commit')).toHaveAccessibleDescription(/Simulate first/)
  await button(card, 'Simulate').click()
  await expect(card).toHaveAccessibleName(/^Swap 100 USDC for at least 0\.0\d+ WETH$/)
  await expect(card).toContainText('Allow Uniswap V2 Router to spend 100 USDC')
  await card.getByRole('button', { name: /^1\. Allow/ }).click()
  await expect(card).toContainText('The App says: “Approve 100 USDC for the Uniswap router”')
  await expect(card).toContainText('Checked: worst case, payee, approval and figures')
  await expect(card.getByRole('checkbox')).toHaveCount(0)
  await card
    .getByRole('button', { name: /^Uniswap V2 Router/ })
    .first()
    .click()
  await expect(card).toContainText(playground.contracts.router)
  expect(wallet.requestsFor('eth_sendTransaction')).toEqual([])
  await button(card, 'Commit').click()
  await expectSwapMined(page, card, playground)

  await expect(card).toContainText(/Passed · [\d,]+ gas/)
  await card.getByText('What the backend says').click()
  await expect(card).toContainText('service fee of 0.00001 ETH')
  const { usdc, router } = playground.contracts
  expect(wallet.requestsFor('eth_sendTransaction').map(({ params }) => params[0].to)).toEqual([
    usdc,
    router,
  ])

  await transcript(page).getByText('plan', { exact: true }).click()
  await button(page, 'Open in trace').click()
  await expect(page.getByRole('list', { name: 'Plan' })).toContainText('stage_tx')
})

test('the job runs against an HTTPS backend on another chain', async ({
  page,
  wallet,
  startPlayground,
  startProxy,
}) => {
  const other = await startPlayground({ chainId: 424_242 })
  const backend = await startProxy({ target: other.info.backendUrl, secure: true })
  const card = await stage(page, { ...swap, backend: backend.url })

  await page.getByTitle('Chains').click()
  await page.getByLabel('RPC URL').fill(other.info.chain.rpcUrl)
  await page.getByLabel('Name', { exact: true }).fill('Second chain')
  await button(page, 'Add chain').click()
  await expect(page.getByRole('list', { name: 'Chains' })).toContainText('Second chain424242')
  await button(page, 'Close').click()

  await simulateAndCommit(card)
  await expectSwapMined(page, card, other)
  await expect(card).toContainText('Second chain')
  expect(wallet.requestsFor('wallet_addEthereumChain')).toHaveLength(1)
  expect(wallet.requestsFor('eth_sendTransaction').map(({ chainId }) => chainId)).toEqual([
    424_242, 424_242,
  ])
})

test('a quote leaves no card, Reject opens no wallet, and a deposit waits as Staged', async ({
  page,
  wallet,
}) => {
  await page.goto('/?app=swap')
  await connectWallet(page)
  const card = cards(page).first()
  await say(page, 'Quote 100 USDC for WETH')
  await expect(transcript(page).getByRole('table')).toContainText('WETH')
  await expect(button(page, 'Stop')).toBeHidden()
  await expect(cards(page)).toHaveCount(0)

  await stageNext(page, swap.prompt)
  await button(card, 'Reject').click()
  await expectState(card, 'Rejected')
  await expect(card).toContainText('App notified')
  await expect(transcript(page)).toContainText('You rejected the request')
  expect(wallet.requestsFor('eth_sendTransaction')).toEqual([])

  await page.getByRole('link', { name: /^vaults/ }).click()
  await say(page, 'Deposit 500 USDC into the best vault')
  await expect(button(card, 'Ask App to commit')).toBeEnabled()
  await expectState(card, 'Staged')
  await expect(button(card, 'Commit')).toHaveCount(0)
  await button(card, 'Simulate').click()
  await expect(card).toContainText('Passed')

  await button(card, 'Ask App to commit').click()
  await expect(transcript(page)).toContainText('Commit the staged transactions.')
  await expectState(card, 'Ready')
  expect(wallet.hashes).toEqual([])
  await button(card, 'Commit').click()
  await expectState(card, 'Confirmed')
  await expect(cards(page)).toHaveCount(1)
})

test('an outcome goes to its own thread, under the turn that asked', async ({
  page,
  wallet,
  chain,
}) => {
  const card = await stage(page, transfer)
  const prompt = wallet.holdNext()
  await simulateAndCommit(card)
  await prompt.opened
  await expectState(card, 'In wallet')

  await button(page, 'New thread').click()
  await say(page, 'What are my balances?')
  await expect(transcript(page).getByRole('table')).toBeVisible()
  await expect(cards(page)).toHaveCount(0)
  const before = await chain.getBalance({ address: payee })
  prompt.release()
  await expect.poll(() => chain.getBalance({ address: payee })).toBe(before + parseEther('0.25'))
  await expect(transcript(page)).not.toContainText('confirmed on the chain')

  await page.getByRole('link', { name: /^Transfer 0.25/ }).click()
  await expectState(card, 'Confirmed')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')

  await stageNext(page, transfer.prompt)
  await say(page, 'What are my balances?')
  await expect(transcript(page).getByRole('table').last()).toContainText('USDC')
  await page.setViewportSize({ width: 1440, height: 420 })
  await simulateAndCommit(card)
  await button(page, 'The App answered above').click()
  await expect(transcript(page).getByText('It is confirmed on the chain.')).toBeInViewport()
  await page.setViewportSize({ width: 1440, height: 1200 })
  await expect(transcript(page)).toContainText(/confirmed on the chain.*What are my balances\?/s)
})

test('a watch-only address can simulate and cannot commit', async ({ page }) => {
  await page.goto('/?app=swap')
  await button(page, 'Connect wallet').click()
  await page.getByLabel('Watch an address').fill('0x123')
  await button(page, 'Watch').click()
  await expect(page.getByRole('alert')).toHaveText('An address is 0x and 40 hex digits.')
  await page.getByLabel('Watch an address').fill(' 0x4444444444444444444444444444444444444444 ')
  await button(page, 'Watch').click()
  await say(page, swap.prompt)
  const card = cards(page).first()
  await expectState(card, 'Ready')
  await button(card, 'Simulate').click()
  await expect(card).toContainText('Passed')
  await expect(button(card, 'Commit')).toBeDisabled()
  await expect(button(card, 'Commit')).toHaveAccessibleDescription(
    'A watch-only address cannot sign.',
  )
})

test('the Sandbox wallet does not sign for another chain', async ({ page, startPlayground }) => {
  const other = await startPlayground({ chainId: 8453 })
  const card = await stage(page, {
    ...transfer,
    wallet: 'Sandbox wallet',
    backend: other.info.backendUrl,
  })
  await expect(card).toContainText('Base')
  await expect(button(card, 'Commit')).toHaveAccessibleDescription(
    'The Sandbox wallet signs only for the sandbox chain.',
  )
})
