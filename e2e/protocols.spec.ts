import { expect } from '@playwright/test'
import { protocolNames } from '#core/thread/protocols.ts'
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

async function ask(page, app, prompt) {
  await page
    .getByRole('navigation', { name: 'Apps' })
    .getByRole('link', { name: new RegExp(`^(sandbox/)?${app}`) })
    .click()
  await say(page, prompt)
  return cards(page).first()
}

// One for each way to ask for a wallet. src/core/every-protocol.test.ts runs them all.
for (const protocol of ['g3', 'actions', 'early-thread']) {
  const isSessionApi = protocol === 'early-thread'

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
      if (!isSessionApi) return
      await expect(card).toContainText('The App cannot be told the outcome')
      await button(card, "Use the sandbox's token").click()
    }

    test('is detected, lists, chats, traces, reloads, simulates and commits', async ({
      page,
      wallet,
    }) => {
      await page.getByRole('button', { name: /^Connection/ }).click()
      await expect(page.getByRole('dialog')).toContainText(`In use: ${protocolNames[protocol]}.`)
      await button(page, 'Close').click()

      const card = await ask(page, 'swap', swap)
      await expectState(card, 'Ready')
      await page.reload()
      await expectState(card, 'Ready')
      await expect(transcript(page).getByText("I'll check your balance")).toHaveCount(1)

      await page.getByRole('tab', { name: 'Trace' }).click()
      await page.getByRole('button', { name: /get_quote/ }).click()
      await expect(
        isSessionApi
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
  })
}
