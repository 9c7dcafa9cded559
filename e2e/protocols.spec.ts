import { expect } from '@playwright/test'
import { protocolNames } from '#core/backend/protocols.ts'
import { sandboxProtocols } from '#sandbox/protocols.ts'
import {
  button,
  cards,
  connectWallet,
  expectState,
  say,
  simulateAndCommit,
  transcript,
} from './support/drive.ts'
import { test } from './support/fixtures.ts'

const swap = 'Swap 100 USDC for WETH'
const needsToken = ['late-june', 'early-thread', 'thread']
const lacksArguments = ['april', 'june', 'late-june', 'early-thread']

async function ask(page, app, prompt) {
  await page
    .getByRole('navigation', { name: 'Apps' })
    .getByRole('link', { name: new RegExp(`^(sandbox/)?${app}`) })
    .click()
  await say(page, prompt)
  return cards(page).first()
}

for (const protocol of sandboxProtocols) {
  test.describe(protocol, () => {
    test.use({ sandboxOptions: { protocol } })

    test.beforeEach(async ({ page, guards, wallet: _ }) => {
      // Detection asks for routes that this protocol lacks, with headers that it may refuse.
      guards.allowErrors(
        /\/api\/(public\/catalog|thread\/(apps|state)|session\/apps)|\/v1\/agent\/sessions|\/stream/,
      )
      await page.goto('/')
      await connectWallet(page)
    })

    async function giveToken(card) {
      if (!needsToken.includes(protocol)) return
      await expect(card).toContainText('The App cannot be told the outcome')
      await button(card, "Use the sandbox's token").click()
    }

    test('is detected, lists, chats, traces, reloads, simulates and commits', async ({
      page,
      wallet,
    }) => {
      await page.getByRole('button', { name: /^Connection/ }).click()
      await expect(page.getByRole('dialog')).toContainText(
        `In use: ${protocolNames[protocol] ?? protocolNames.g2}.`,
      )
      await button(page, 'Close').click()

      const card = await ask(page, 'swap', swap)
      await expectState(card, 'Ready')
      await page.reload()
      await expectState(card, 'Ready')
      await expect(transcript(page).getByText("I'll check your balance")).toHaveCount(1)

      await page.getByRole('tab', { name: 'Trace' }).click()
      await page.getByRole('button', { name: /get_quote/ }).click()
      await expect(
        lacksArguments.includes(protocol)
          ? page.getByText("The backend did not send this call's arguments.")
          : page.getByRole('region', { name: 'Arguments' }),
      ).toBeVisible()
      await page.getByRole('tab', { name: 'Transactions' }).click()

      await giveToken(card)
      await simulateAndCommit(card)
      await expectState(card, 'Confirmed')
      await expect(card).toContainText('Its simulation: passed')
      await expect(card).toContainText('App notified')
      await expect(transcript(page)).toContainText('It is confirmed on the chain.')
      await expect(cards(page)).toHaveCount(1)
      expect(wallet.hashes).toHaveLength(2)
    })

    test('stops, rejects, reports a half-landed batch and signs a message', async ({
      page,
      wallet,
    }) => {
      await ask(page, 'faults', 'Take a slow turn')
      await expect(button(page, 'Stop')).toBeVisible()
      await page.reload()
      await button(page, 'Stop').click()
      await expect(transcript(page)).toContainText('Stopped')

      const card = await ask(page, 'swap', swap)
      await expectState(card, 'Ready')
      await giveToken(card)
      await button(card, 'Reject').click()
      await expectState(card, 'Rejected')
      await expect(transcript(page)).toContainText('You rejected the request')
      expect(wallet.requestsFor('eth_sendTransaction')).toEqual([])

      await say(page, swap)
      wallet.approveNext()
      wallet.rejectNext()
      await simulateAndCommit(card)
      await expectState(card, 'Partly landed')
      await expect(transcript(page)).toContainText('Only 1 of 2 steps landed.')
      expect(wallet.hashes).toHaveLength(1)

      await ask(page, 'orders', 'Place an order to sell 100 USDC for 0.04 WETH')
      await button(card, 'Commit').click()
      await expectState(card, 'Confirmed')
      await expect(transcript(page)).toContainText(`recovers to ${wallet.address}`)
    })
  })
}
