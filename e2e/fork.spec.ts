import { expect } from '@playwright/test'
import { erc20Abi } from 'viem'
import { createFaucet } from '#sandbox/chain/faucet.ts'
import { startChain } from '#sandbox/chain/start-chain.ts'
import {
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'
import { installWallet } from './support/install-wallet.ts'

test('a swap lands on a fork, and neither its source nor the wallet hears of it', async ({
  page,
  context,
  servers,
  startPlayground,
}) => {
  const started = await startChain({ chainId: 8453 })
  servers.push(started)
  const source = started.chain
  const wallet = await installWallet(context, { chainId: 8453, chains: { 8453: source.url } })
  await createFaucet(source).fund(wallet.address)
  await source.client.mine({ blocks: 1 })
  const head = await source.client.getBlockNumber()
  const { url, chain, contracts } = await startPlayground({ forkUrl: source.url })

  await page.goto(`${url}?app=swap`)
  await connectWallet(page)
  const askedToConnect = wallet.requests.length
  await say(page, 'Swap 100 USDC for WETH')
  const card = cards(page).first()
  await simulateAndCommit(card)
  await expectState(card, 'Confirmed')
  await expect(transcript(page)).toContainText('It is confirmed on the chain.')
  await expect(page.getByRole('banner').first()).toContainText('Fork of Base')
  await expect(card).toContainText('On Fork of Base')
  await expect(card.getByRole('link')).toHaveCount(0)

  const stateOn = (client) =>
    Promise.all([
      client.getTransactionCount(wallet),
      client.readContract({
        address: contracts.usdc,
        abi: erc20Abi,
        functionName: 'balanceOf',
        args: [wallet.address],
      }),
    ])
  expect(await stateOn(chain)).toEqual([2, 9_900_000_000n])
  expect(await stateOn(source.client)).toEqual([0, 10_000_000_000n])
  expect(await source.client.getBlockNumber()).toBe(head)

  await page.getByRole('button', { name: /^Account 0x/ }).click()
  const dialog = page.getByRole('dialog', { name: 'Wallet' })
  await dialog.getByLabel('Token to give this account').fill(wallet.address)
  await dialog.getByRole('button', { name: 'Give' }).click()
  await expect(dialog.getByRole('alert')).toContainText(`There is no contract at ${wallet.address}`)
  await dialog.getByLabel('Token to give this account').fill(contracts.usdc)
  await dialog.getByRole('button', { name: 'Give' }).click()
  await expect(dialog.getByRole('alert')).toContainText('10,900 USDC')
  expect(await stateOn(chain)).toEqual([2, 10_900_000_000n])
  expect(wallet.requests.slice(askedToConnect)).toEqual([])
})
