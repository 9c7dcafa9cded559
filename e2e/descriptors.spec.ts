import { expect } from '@playwright/test'
import { lockerDescriptor, lockerFiles } from '#core/evm/descriptors/testing/locker.ts'
import { serveRegistry } from '#core/evm/descriptors/testing/serve-registry.ts'
import { locker, lockerApp } from '#sandbox/testing/locker-app.ts'
import { button, cards, connectWallet, say, stageNext } from './support/drive.ts'
import { test } from './support/fixtures.ts'

test("a card takes a registry's words once it is chosen, keeps them, and prefers the builder's", async ({
  page,
  servers,
  startPlayground,
}) => {
  const files = lockerFiles(8453, locker)
  const registry = await serveRegistry((path) => files[path])
  servers.push(registry)
  const { url, chain } = await startPlayground({ chainId: 8453, own: [lockerApp] })
  await chain.setCode({ address: locker, bytecode: '0x00' })
  await page.goto(`${url}?app=locker`)
  await connectWallet(page, 'Sandbox wallet')
  await say(page, 'Lock')
  const card = cards(page).first()
  const headline = card.getByRole('heading').first()
  await expect(headline).toContainText('cannot be decoded')

  await button(page, 'More').click()
  await page.getByRole('menuitem', { name: 'Stored data' }).click()
  await page.getByLabel('Registry URL').fill(registry.url)
  await button(page, 'Save').click()
  await page.keyboard.press('Escape')
  await expect(headline).toContainText('Lock 5 USDC for 0x2222…2222')
  await expect(card).toContainText('other than the public one, credited to “Acme”.')

  await page.reload()
  await stageNext(page, 'Lock')
  await expect(headline).toContainText('Lock 5 USDC for 0x2222…2222')
  expect(registry.requests.map(({ path }) => path)).toEqual(Object.keys(files))

  const own = lockerDescriptor(8453, locker, { interpolatedIntent: 'Bequeath {amount}' })
  await button(card, 'Paste an ABI or a descriptor').click()
  await page.getByRole('textbox', { name: 'ABI or descriptor' }).fill(JSON.stringify(own))
  await button(page, 'Decode').click()
  await expect(headline).toContainText('Bequeath 5 USDC')
  await expect(card).toContainText('Wording from a pasted ERC-7730 descriptor')
})
