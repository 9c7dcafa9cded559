import { createServer } from 'node:http'
import { connect } from 'node:net'
import { pipeline } from 'node:stream'
import { erc20Abi, parseEther } from 'viem'
import { afterAll, expect, onTestFinished, test, vi } from 'vitest'
import { messageOf } from '#core/base/errors.ts'
import { borrowChain } from '#core/journeys/borrow-chain.ts'
import { listenWith } from '../http/listen.ts'
import { startSandbox } from '../start-sandbox.ts'
import { startFaultProxy } from '../testing/fault-proxy.ts'
import { randomAddress } from '../testing/visitor.ts'
import { connectChain } from './chain.ts'
import { openSource } from './open-source.ts'
import { startAnvil, startFork } from './start-anvil.ts'

const anvil = await startAnvil(8453)
afterAll(anvil.stop)
const holder = randomAddress()
const origin = connectChain({ id: 8453, url: anvil.url }).client
await origin.setBalance({ address: holder, value: parseEther('3') })
await origin.mine({ blocks: 1 })

async function behindProxy() {
  const provider = await startFaultProxy(anvil.url)
  onTestFinished(provider.stop)
  return provider
}

async function forkOf(url, options) {
  const fork = await startFork(openSource(url, options))
  onTestFinished(fork.stop)
  return { ...fork, client: connectChain({ id: 8453, url: fork.url, isFork: true }).client }
}

test.for([
  ['429', (provider) => provider.answer(/./, { status: 429, body: 'Slow down' }, { times: 4 })],
  ['502', (provider) => provider.answerHtml(/./, { times: 4 })],
  ['a dropped connection', (provider) => provider.dropRequest(/./, { times: 4 })],
])('%s is waited out', async ([, fail]) => {
  const provider = await behindProxy()
  const { client, sourceFailed } = await forkOf(provider.url)
  fail(provider)
  expect(await client.getBalance({ address: holder })).toBe(parseEther('3'))
  expect(sourceFailed.aborted).toBe(false)
})

test('an outage is named, and the chain outlives it, though it mines meanwhile', async () => {
  const provider = await behindProxy()
  const { client, sourceFailed } = await forkOf(provider.url, { patienceMs: 20 })
  const send = (to) =>
    client.request({
      method: 'eth_sendTransactionSync',
      params: [{ from: holder, to, value: '0x5' }],
    })
  await client.impersonateAccount({ address: holder })
  await send(holder)

  const recover = provider.answerHtml(/./)
  await client.mine({ blocks: 3 })
  const payee = randomAddress()
  const token = { address: payee, abi: erc20Abi, functionName: 'decimals' }
  for (const read of [() => client.getBalance(token), () => client.readContract(token)]) {
    expect(await read().catch(messageOf)).toMatch(/^The fork's source answered 502/)
  }
  expect(sourceFailed.reason.message).toContain("The fork's source answered 502")

  recover()
  await send(payee)
  expect(await client.getBalance({ address: payee })).toBe(5n)
})

test('a source may be a WebSocket, or ask for a password', async () => {
  const { client } = await forkOf(anvil.url.replace('http', 'ws'))
  expect(await client.getBalance({ address: holder })).toBe(parseEther('3'))

  const provider = await behindProxy()
  await forkOf(`${provider.url.replace('//', '//me:p%40ss@')}/@0`)
  expect(provider.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`)
})

test('a source is reached through HTTP_PROXY, and the relay is not', async () => {
  const asked = []
  const server = createServer().on('connect', ({ url }, socket) => {
    asked.push(url)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    pipeline(socket, connect(new URL(anvil.url).port, '127.0.0.1'), socket, () => {})
    onTestFinished(() => void socket.destroy())
  })
  const proxy = await listenWith(server, 0)
  onTestFinished(proxy.stop)
  onTestFinished(vi.unstubAllEnvs)
  for (const name of ['http_proxy', 'HTTP_PROXY']) vi.stubEnv(name, proxy.url)
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '')

  const { client } = await forkOf('http://source.invalid:8545')
  expect(await client.getBalance({ address: holder })).toBe(parseEther('3'))
  expect(new Set(asked)).toEqual(new Set(['source.invalid:8545']))
})

test("a run hears why its chain's source failed, and the next run gets a sound chain", async () => {
  const provider = await behindProxy()
  const sandbox = await startSandbox({ forkUrl: provider.url })
  onTestFinished(sandbox.stop)
  const borrow = async (name, onLost) => {
    const url = `${sandbox.info.chain.rpcUrl}/runs/${name}`
    await borrowChain({ rpcUrl: url }, new AbortController().signal, onLost)
    return connectChain({ id: 8453, url }).client
  }
  const lost = []
  const first = await borrow('first', (error) => lost.push(error.message))
  const error = { code: -32000, message: 'missing trie node' }
  const recover = provider.answer(({ body }) => body.includes('eth_getCode'), {
    status: 200,
    body: JSON.stringify({ error }),
  })
  await expect(first.getBalance({ address: holder })).rejects.toThrow()
  expect(lost).toEqual(["The fork's source refused eth_getCode (missing trie node)."])

  recover()
  const second = await borrow('second', () => {})
  expect(await second.getBalance({ address: holder })).toBe(parseEther('3'))
})
