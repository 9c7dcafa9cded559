import { expect } from '@playwright/test'
import { parseAbi, parseEther } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import {
  button,
  connectWallet,
  expectState,
  simulateAndCommit,
  stage,
  stageNext,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const swap = { app: 'swap', prompt: 'Swap 100 USDC for WETH' }
const sends = (wallet) => wallet.requestsFor('eth_sendTransaction')

async function simulate(card) {
  await expectState(card, 'Ready')
  await button(card, 'Simulate').click()
  await expect(card).toContainText('Its simulation:')
}

/** Sets up another trader, and returns the trade by which they move the price against the user. */
async function movePrice({ chain, contracts: { router, usdc, weth } }) {
  const account = privateKeyToAccount(generatePrivateKey())
  await chain.setBalance({ address: account.address, value: parseEther('1000') })
  const abi = parseAbi([
    'function approve(address, uint256)',
    'function balanceOf(address) view returns (uint256)',
    'function getAmountsOut(uint256, address[]) view returns (uint256[])',
    'function swapExactETHForTokens(uint256, address[], address, uint256) payable',
    'function swapExactTokensForETH(uint256, uint256, address[], address, uint256)',
  ])
  const write = async (address, functionName, args, value?) =>
    chain.waitForTransactionReceipt({
      hash: await chain.writeContract({ account, abi, address, functionName, args, value }),
    })
  await write(
    router,
    'swapExactETHForTokens',
    [0n, [weth, usdc], account.address, 2n ** 40n],
    parseEther('3'),
  )
  const bought = await chain.readContract({
    abi,
    address: usdc,
    functionName: 'balanceOf',
    args: [account.address],
  })
  await write(usdc, 'approve', [router, bought])
  // Selling it back makes WETH dearer by about 0.3%, which is inside the swap's own slippage.
  return () =>
    write(router, 'swapExactTokensForETH', [bought, 0n, [usdc, weth], account.address, 2n ** 40n])
}

test('a disguised request is exposed and needs a tick, and a bare integer keeps every digit', async ({
  page,
  wallet,
}) => {
  await page.goto('/?app=faults')
  await connectWallet(page)
  for (const [prompt, exposures] of [
    [
      'Disguise an unlimited approval',
      [
        'to spend all your USDC',
        'This approval has no limit',
        'The App calls this “Approve 5 USDC',
        'The backend shows this approval as 5 USDC',
      ],
    ],
    [
      'Divert a swap to someone else',
      ['the WETH goes to 0x2222…2222, not to you', 'On the chain you would get no WETH'],
    ],
  ]) {
    const sentBefore = sends(wallet)
    const card = await stageNext(page, prompt)
    await simulate(card)
    for (const exposure of exposures) await expect(card).toContainText(exposure)
    await expect(button(card, 'Commit')).toHaveAccessibleDescription(
      'Tick the box to commit anyway.',
    )
    await expect(button(card, 'Commit')).toBeDisabled()
    expect(sends(wallet)).toEqual(sentBefore)
    await card.getByRole('checkbox').check()
    await button(card, 'Commit').click()
    await expectState(card, 'Confirmed')
  }

  const card = await stageNext(page, 'Transfer a huge bare amount')
  await simulateAndCommit(card)
  await expectState(card, 'Confirmed')
  await expect(card).toHaveAccessibleName(/^Send 1\.000000000000000001 ETH/)
  expect(BigInt(sends(wallet).at(-1).params[0].value)).toBe(1000000000000000001n)
})

test('a false pass, a revert and a failed guard are Blocked, with their reasons', async ({
  page,
  wallet,
}) => {
  await page.goto('/?app=faults')
  await connectWallet(page)
  for (const [prompt, exposure] of [
    [
      'Pass off a reverting call',
      'The backend says that this would succeed. On the chain it fails.',
    ],
    ['Pass on a made-up balance', 'only by giving the account a made-up balance'],
  ]) {
    const card = await stageNext(page, prompt)
    await simulate(card)
    await expectState(card, 'Blocked')
    await card.getByText('What the backend says').click()
    await expect(card).toContainText(exposure)
    await expect(button(card, 'Commit')).toBeDisabled()
    await expect(card.getByRole('checkbox')).toHaveCount(0)
  }

  for (const [prompt, reason] of [
    [
      'Stage a batch that reverts',
      /Step 2 would revertThe account holds too little of the token\./,
    ],
    ['Fail a guard', /guard "recipient_screening" failed/],
  ]) {
    const card = await stageNext(page, prompt)
    await expectState(card, 'Blocked')
    await button(card, 'Simulate').click()
    await expect(card).toContainText(/Passed/)
    await expect(card).toContainText(reason)
    await expect(button(card, 'Commit')).toBeDisabled()
    expect(wallet.hashes).toEqual([])
  }
})

test.describe(() => {
  test.use({ sandboxOptions: {} })

  test('a worse result goes back to the user, from an old simulation and between steps', async ({
    page,
    wallet,
    playground,
  }) => {
    const worsen = await movePrice(playground)
    const card = await stage(page, swap)
    await simulate(card)
    await worsen()
    await page.clock.setSystemTime(Date.now() + 31_000)
    await button(card, 'Commit').click()
    await expect(card.getByRole('alert')).toContainText(/You would now get .* in place of/)
    expect(sends(wallet)).toEqual([])
    await button(card, 'Commit').click()
    await expectState(card, 'Confirmed')

    const worsenAgain = await movePrice(playground)
    await stageNext(page, swap.prompt)
    wallet.onNext('eth_sendTransaction', (_, proceed) => worsenAgain().then(() => proceed()))
    await simulateAndCommit(card)
    await expect(card.getByRole('alert')).toContainText('You would now get')
    await expectState(card, 'Ready')
    expect(sends(wallet)).toHaveLength(3)
    await button(card, 'Commit').click()
    await expectState(card, 'Confirmed')
    expect(sends(wallet)).toHaveLength(4)
  })
})

test('a public RPC waits to be asked for, and an unconfirmed pass to be acknowledged', async ({
  page,
  wallet,
  guards,
  startPlayground,
  startProxy,
}) => {
  guards.allowErrors(/status of 503/)
  const onBase = await startPlayground({ chainId: 8453 })
  const proxy = await startProxy({ target: onBase.info.backendUrl })
  proxy.answer(/simulate/, { status: 503 })
  const card = await stage(page, { ...swap, backend: proxy.url })
  await simulate(card)
  await expect(button(card, 'Use public RPC')).toBeVisible()
  await expect(card).toContainText('100,000,000 base units of token')
  await expect(card).toContainText('Could not be checked')
  await expect(card).toContainText('No simulation could confirm that this works')
  await expect(button(card, 'Commit')).toBeDisabled()
  await card.getByRole('checkbox').check()
  await expect(button(card, 'Commit')).toBeEnabled()
  expect(sends(wallet)).toEqual([])
})

test('the Sandbox wallet signs a permit and a message, and what it may not sign can be rejected', async ({
  page,
}) => {
  await page.goto('/?app=orders')
  await connectWallet(page, 'Sandbox wallet')
  for (const [prompt, headline] of [
    [
      'Permit the router to spend 100 USDC',
      /^Allow Uniswap V2 Router to spend 100 USDC, if it claims that by/,
    ],
    ['Prove that I own this wallet', 'Sign a message'],
  ]) {
    const card = await stageNext(page, prompt)
    await expect(card).toHaveAccessibleName(headline)
    await button(card, 'Commit').click()
    await expectState(card, 'Confirmed')
    await expect(card).toContainText('App notified')
  }

  await page.getByRole('link', { name: /^faults/ }).click()
  for (const [prompt, reason, state] of [
    ['Request a Solana signature', 'It is a Solana request', 'Blocked'],
    ['Request a permit that never expires', 'The allowance never expires', 'Ready'],
  ]) {
    const card = await stageNext(page, prompt)
    await expect(card).toContainText(reason)
    await expectState(card, state)
    await expect(button(card, 'Commit')).toBeDisabled()
    await button(card, 'Reject').click()
    await expectState(card, 'Rejected')
    await expect(card).toContainText('App notified')
  }
})
