import { expect } from '@playwright/test'

// Only the names that the docs promise to scripts are used here.

export async function connectWallet(page, name = 'Test Wallet') {
  await page.getByRole('button', { name: 'Connect wallet' }).click()
  await page.getByRole('button', { name }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

export async function say(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text)
  await button(page, 'Send').click()
}

export const goTo = (page, name) =>
  page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click()

export const transcript = (page) => page.getByRole('log')

/** Newest first. */
export const cards = (page) =>
  page.getByRole('region', { name: 'Transactions' }).getByRole('article')

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })

export const expectState = (card, state) => expect(card.getByRole('status')).toHaveText(state)

/** Opens an App, connects a wallet, sends a prompt, and returns the card that comes of it. */
export async function stage(page, { app, prompt, wallet = 'Test Wallet', backend = '' }) {
  await page.goto(`/?${new URLSearchParams({ app, ...(backend && { backend }) })}`)
  await connectWallet(page, wallet)
  await say(page, prompt)
  await expect(cards(page)).toHaveCount(1)
  return cards(page).first()
}

/** The same in a new thread of the open App, which spares a page load and a wallet connection. */
export async function stageNext(page, prompt) {
  await button(page, 'New thread').click()
  await expect(cards(page)).toHaveCount(0)
  await say(page, prompt)
  await expect(cards(page)).toHaveCount(1)
  return cards(page).first()
}

export async function simulateAndCommit(card) {
  await expectState(card, 'Ready')
  await button(card, 'Simulate').click()
  await button(card, 'Commit').click()
}
