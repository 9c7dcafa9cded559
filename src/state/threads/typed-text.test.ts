import { setImmediate } from 'node:timers/promises'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, describe, expect, test } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { createBrowser, until } from '../testing/browser.ts'

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

const beside = () => createBrowser({ sandbox: sandbox.info })
const quote = 'Quote 100 USDC for WETH'

async function type(tab, text) {
  tab.thread().setDraft(text)
  await setImmediate()
}

describe('two tabs on one thread', () => {
  test.for(['before', 'after'])(
    'a draft outlives its tab, though one that opened %s it was typed sends',
    async (when) => {
      const browser = beside()
      const first = await browser.open('?app=swap')
      await first.ask(quote)
      const { search } = first.page.location
      const early = when === 'before' && (await browser.open(search))
      await type(first, 'Half a thought')
      const second = early || (await browser.open(search))
      await second.thread().open()
      await until(() => second.answers().length === 1)
      await type(second, quote)
      await second.ask(quote)
      first.close()
      expect(second.state().draft).toBe('')
      expect((await browser.open(search)).state().draft).toBe('Half a thought')
      expect((await second.reload()).state().draft).toBe('Half a thought')
    },
  )

  test('each keeps its last words only, and the earlier draft follows the later', async () => {
    const browser = beside()
    const tabs = [await browser.open(), await browser.open()]
    for (const end of ['', 'b', 'bc'])
      for (const [index, tab] of tabs.entries()) await type(tab, `${index}${end}`)
    for (const tab of tabs) tab.close()
    for (const draft of ['1bc', '0bc', '']) {
      const tab = await browser.open()
      expect(tab.state().draft).toBe(draft)
      await type(tab, '')
    }
  })

  test('a draft that the other tab sends as it is does not come back', async () => {
    const browser = beside()
    await type(await browser.open('?app=swap'), quote)
    await (await browser.open('?app=swap')).ask(quote)
    expect((await browser.open('?app=swap')).state().draft).toBe('')
  })

  test("a deleted thread leaves no tab's draft in the browser", async () => {
    const browser = beside()
    const first = await browser.open('?app=swap')
    await first.ask(quote)
    const second = await browser.open(first.page.location.search)
    await type(first, 'Private one')
    await type(second, 'Private two')
    await second.thread().forget()
    expect(JSON.stringify(browser.local)).not.toContain('Private')
  })
})

describe('picked prompts', () => {
  const [pay, due] = ['Pay invoice INV-1042', 'What is due?']
  const mend = (tab) => tab.thread().connection.setKey(sandbox.info.appKey, { name: 'invoices' })

  test('of those that are refused the last alone waits, across Enter and a reload', async () => {
    const tab = await beside().open('?app=invoices')
    await tab.thread().send(pay, 'picked')
    await tab.thread().send(tab.state().draft)
    expect(tab.state().draft).toBe(pay)
    const later = await tab.reload()
    await later.thread().send(due, 'picked')
    expect(later.state().draft).toBe(due)
  })

  test('one that goes takes the refused one out of the box', async () => {
    const tab = await beside().open('?app=invoices')
    const blank = tab.thread()
    await blank.send(pay, 'picked')
    mend(tab)
    await blank.send(due, 'picked')
    expect([tab.info().started, tab.state().draft]).toEqual([true, ''])
    expect(blank.store.getState().draft).toBe('')
  })

  test('a refused one neither joins nor replaces what the user wrote', async () => {
    const tab = await beside().open('?app=invoices')
    await tab.thread().send(pay, 'picked')
    await type(tab, `${pay} tomorrow`)
    await tab.thread().send(due, 'picked')
    expect(tab.state()).toMatchObject({ draft: `${pay} tomorrow`, error: { code: 'key-required' } })
  })

  test('a suggestion takes the place of the one before', async () => {
    const tab = await beside().open()
    await type(tab, 'Mine')
    for (const prompt of [pay, due]) tab.thread().offer(prompt)
    expect(tab.state().draft).toBe(`${due}\n\nMine`)
  })
})

test('a first message adds a Back step only if it is taken', async () => {
  const tab = await beside().open('?app=invoices')
  await tab.thread().send('What is due?')
  expect([tab.backSteps, tab.page.location.search]).toEqual([[], '?app=invoices'])
  tab.thread().connection.setKey(sandbox.info.appKey, { name: 'invoices' })
  await tab.ask('What is due?')
  expect(tab.page.location.search).toBe(`?app=invoices&thread=${tab.info().id}`)
  // A reload that began a moment ago loads that entry, and must find the thread.
  expect(tab.backSteps).toMatchObject([{ href: tab.page.location.href }])
  tab.page.history.back()
  expect([tab.backSteps, tab.page.location.search]).toEqual([[], '?app=invoices'])
})

describe('a known key is in no title', () => {
  test.for([
    ['whole', 'a-key-of-another-app'],
    ['shortened like an address', `0x${'0123456789abcdef'.repeat(4)}`],
  ])('though the backend has it %s in its own', async ([, key]) => {
    const tab = await beside().open('?app=swap')
    tab.thread().connection.setKey(key, { name: 'another' })
    await tab.ask(`Use ${key}`)
    expect(tab.info().title).toBe('Use [redacted]')
    await tab.thread().rename(`With ${key}`)
    expect(tab.info().title).toBe('With [redacted]')
  })

  test('of a thread that was started in another browser', async () => {
    const { address, signMessage } = privateKeyToAccount(generatePrivateKey())
    const wallet = { address, chainId: 31337, signMessage: (message) => signMessage({ message }) }
    const [first, second] = [await beside().open('?app=swap'), await beside().open('?app=swap')]
    await first.threads.signIn(first.thread().connection, wallet)
    await first.ask('Use a-key-of-another-app')
    second.thread().connection.setKey('a-key-of-another-app', { name: 'another' })
    await second.threads.signIn(second.thread().connection, wallet)
    const [{ id, title }] = second.storage.threads.getState().values()
    expect(title).toBe('Use [redacted]')
    second.navigate({ thread: id })
    await until(() => second.answers().length === 1)
    expect(second.info().title).toBe('Use [redacted]')
  })
})
