import { expect } from '@playwright/test'
import { numberToHex, parseEther, toHex, verifyMessage, verifyTypedData } from 'viem'
import { test } from './support/fixtures.ts'

/** A page without the app, which would talk to the wallet too. */
const blank = '/playground.json'
test.beforeEach(({ guards }) => guards.allowErrors(/favicon\.ico/))

/** Asks as a dapp does. A refusal comes back as its code. */
const ask = (page, method, ...params) =>
  page.evaluate(
    async (request) => {
      const provider = await new Promise((resolve) => {
        addEventListener('eip6963:announceProvider', (event) => resolve(event.detail.provider))
        dispatchEvent(new Event('eip6963:requestProvider'))
      })
      return provider.request(request).catch((error) => error.code)
    },
    { method, params },
  )

test('the test wallet signs, and stays connected in another tab', async ({
  page,
  context,
  wallet,
}) => {
  const { address } = wallet
  await page.goto(blank)
  expect(await ask(page, 'personal_sign', toHex('hello'), address)).toBe(4100)
  await ask(page, 'eth_requestAccounts')
  const tab = await context.newPage()
  await tab.goto(blank)

  const signature = await ask(tab, 'personal_sign', toHex('hello'), address)
  expect(await verifyMessage({ address, message: 'hello', signature })).toBe(true)
  const typedData = {
    domain: { chainId: wallet.chainId() },
    types: { Note: [{ name: 'text', type: 'string' }] },
    primaryType: 'Note',
    message: { text: 'hello' },
  }
  const typed = await ask(tab, 'eth_signTypedData_v4', address, JSON.stringify(typedData))
  expect(await verifyTypedData({ ...typedData, address, signature: typed })).toBe(true)
})

test('the test wallet follows its scripts in order', async ({ page, wallet, chain }) => {
  const { address } = wallet
  await chain.setBalance({ address, value: parseEther('1') })
  await page.goto(blank)
  await ask(page, 'eth_requestAccounts')
  const send = () => ask(page, 'eth_sendTransaction', { from: address, to: address, value: '0x1' })

  wallet.rejectNext()
  wallet.failNext()
  wallet.failNext('eth_sendTransaction', { broadcast: true })
  const lost = wallet.neverMineNext()
  expect([await send(), await send(), await send(), await send()]).toEqual([
    4001,
    -32603,
    -32603,
    lost,
  ])

  const prompt = wallet.holdNext()
  const held = send()
  await prompt.opened
  expect(wallet.hashes).toHaveLength(1)
  prompt.release()
  expect((await chain.waitForTransactionReceipt({ hash: await held })).status).toBe('success')

  wallet.setNextGas(33_333n)
  expect((await chain.getTransaction({ hash: await send() })).gas).toBe(33_333n)
  await expect.poll(() => ask(page, 'eth_getTransactionCount', address, 'latest')).toBe('0x3')
  expect(wallet.requestsFor('eth_sendTransaction')).toHaveLength(6)
})

test.describe('a test wallet on another chain', () => {
  test.use({ walletOptions: { chainId: 1, chains: {} } })

  test('has to be given the sandbox chain, and can switch late', async ({
    page,
    wallet,
    playground,
  }) => {
    const { id, rpcUrl } = playground.info.chain
    const chainId = numberToHex(id)
    await page.goto(blank)
    expect(await ask(page, 'wallet_switchEthereumChain', { chainId })).toBe(4902)
    const remote = rpcUrl.replace('127.0.0.1', 'outside.test')
    expect(await ask(page, 'wallet_addEthereumChain', { chainId, rpcUrls: [remote] })).toBe(-32602)
    await ask(page, 'wallet_addEthereumChain', { chainId, rpcUrls: [rpcUrl] })

    const late = wallet.switchLateNext()
    expect(await ask(page, 'wallet_switchEthereumChain', { chainId: '0x1' })).toBeNull()
    expect(await ask(page, 'eth_chainId')).toBe(chainId)
    await late.release()
    expect(await ask(page, 'eth_chainId')).toBe('0x1')
  })
})

test('a sandbox restarts on the same ports, behind an HTTPS proxy', async ({
  page,
  guards,
  startPlayground,
  startProxy,
}) => {
  guards.allowErrors(/Failed to load resource/)
  const own = await startPlayground({ chainId: 4242 })
  const proxy = await startProxy({ target: own.info.backendUrl, secure: true })
  await page.goto(own.url + blank)
  const isUp = () =>
    page.evaluate(
      (url) =>
        fetch(url).then(
          () => true,
          () => false,
        ),
      proxy.url,
    )

  expect(await isUp()).toBe(true)
  await own.stopSandbox()
  expect(await isUp()).toBe(false)
  await own.restartSandbox()
  expect(await isUp()).toBe(true)
  expect(await own.chain.getChainId()).toBe(4242)
})
