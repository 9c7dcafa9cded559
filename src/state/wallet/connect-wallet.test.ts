import { expect, test, vi } from 'vitest'
import { injected } from 'wagmi'
import { getConnection, getConnections } from 'wagmi/actions'
import { createBrowser } from '../testing/browser.ts'

const [watched, own] = ['1', '2'].map((digit) => `0x${digit.repeat(40)}`)
const place = { backendUrl: 'http://127.0.0.1:10' }

/** A page that watches an address, beside an extension whose prompt answers as `prompt` does. */
async function watching(prompt) {
  const { wallet } = await createBrowser().open()
  const watcher = wallet.config.connectors.find(({ name }) => name === 'Watch-only')
  wallet.watched.setState({ address: watched })
  await wallet.connectOnly(watcher)
  const request = async ({ method }) => {
    if (method === 'eth_requestAccounts') return prompt()
    if (method === 'eth_chainId') return '0x1'
    throw new Error('Not supported')
  }
  const provider = { request, on() {}, removeListener() {} }
  vi.stubGlobal('window', new EventTarget())
  const extension = wallet.config._internal.connectors.setup(
    injected({ target: { id: 'pocket', name: 'Pocket', provider } }),
  )
  return { wallet, watcher, extension, address: () => wallet.stateAt(place)?.address }
}

function hiddenPrompt() {
  let approve = () => {}
  const answer = new Promise((resolve) => {
    approve = () => resolve([own])
  })
  return { approve, prompt: vi.fn(() => answer) }
}

test('the earlier wallet stays while a prompt is unanswered, and goes once it is approved', async () => {
  const { approve, prompt } = hiddenPrompt()
  const { wallet, extension, address } = await watching(prompt)
  const connecting = wallet.connectOnly(extension)
  await vi.waitUntil(() => prompt.mock.calls.length > 0)
  expect(address()).toBe(watched)
  approve()
  await connecting
  expect(address()).toBe(own)
  expect(getConnections(wallet.config)).toHaveLength(1)
})

test.each([
  ['Pocket gave no account.', () => []],
  ['Pocket did not connect.', () => Promise.reject({ code: 4001, message: 'No' })],
  ['Pocket is still waiting for your answer.', () => Promise.reject({ code: -32002, message: '' })],
])('"%s" leaves the earlier wallet connected', async (message, prompt) => {
  const { wallet, extension, address } = await watching(prompt)
  await expect(wallet.connectOnly(extension)).rejects.toThrow(message)
  expect(address()).toBe(watched)
  expect(getConnections(wallet.config)).toHaveLength(1)
})

test('a prompt that is approved after another choice changes nothing', async () => {
  const { approve, prompt } = hiddenPrompt()
  const { wallet, watcher, extension } = await watching(prompt)
  const connecting = wallet.connectOnly(extension)
  await wallet.connectOnly(watcher)
  approve()
  await expect(connecting).rejects.toThrow('after you chose another wallet')
  expect(getConnection(wallet.config)).toMatchObject({ address: watched, isConnected: true })
})
