import { execFileSync } from 'node:child_process'
import { createPublicClient, encodeFunctionData, erc20Abi, http, parseAbi, parseEther } from 'viem'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { forkHeader } from '#core/base/sandbox-info.ts'
import { fundOnFork } from '#core/evm/fund-on-fork.ts'
import { startSandbox } from '../start-sandbox.ts'
import { startFaultProxy } from '../testing/fault-proxy.ts'
import { randomAddress } from '../testing/visitor.ts'
import { eth, steadyVault, usdc } from './assets.ts'
import { connectChain } from './chain.ts'
import bytecode from './contracts/bytecode.json' with { type: 'json' }
import { deployer } from './contracts.ts'
import { blockingReason, dryRunCalls } from './dry-run-calls.ts'
import { createFaucet } from './faucet.ts'
import { readAsset } from './read-asset.ts'
import { startAnvil } from './start-anvil.ts'

const key = 'planted-fork-key'
const holder = randomAddress()
const anvil = await startAnvil(137)
const source = connectChain({ id: 137, url: anvil.url })
await source.client.setBalance({ address: holder, value: parseEther('3') })
await source.client.impersonateAccount({ address: holder })
const receipt = await source.client.request({
  method: 'eth_sendTransactionSync',
  params: [{ from: holder, data: `0x${bytecode.usdc}` }],
})
const token = receipt.contractAddress
const provider = await startFaultProxy(anvil.url)
const sandbox = await startSandbox({ forkUrl: `${provider.url}/?key=${key}`, paceMs: 0 })
const fork = connectChain({ id: 137, url: sandbox.info.chain.rpcUrl, isFork: true })

afterAll(async () => {
  for (const part of [sandbox, provider, anvil]) await part.stop()
})

const callTo = (to, abi, functionName, ...args) => ({
  to,
  value: 0n,
  data: encodeFunctionData({ abi, functionName, args }),
})

test("a fork has its source's id and coin, says so, and leaves the source alone", async () => {
  expect(sandbox.info.chain).toMatchObject({
    id: 137,
    name: 'Fork of Polygon',
    fork: { symbol: 'POL' },
  })
  expect((await fetch(`${sandbox.info.backendUrl}/health`)).headers.has(forkHeader)).toBe(true)
  expect(await fork.client.getCode(usdc)).toBeDefined()
  expect(await source.client.getCode(usdc)).toBeUndefined()
})

test('holdings stay as they are, but for gas and for an account that asks', async () => {
  const [empty, asker] = [randomAddress(), randomAddress()]
  const holdings = (account) => Promise.all([eth, usdc].map((a) => fork.balanceOf(account, a)))
  expect(await holdings(empty)).toEqual([0n, 0n])

  for (const account of [empty, holder]) await createFaucet(fork).fund(account)
  expect(await holdings(holder)).toEqual([await source.balanceOf(holder, eth), 0n])
  const [gas, dollars] = await holdings(empty)
  expect([gas > 0n, gas < parseEther('0.1'), dollars]).toEqual([true, true, 0n])

  await fundOnFork(fork.url, asker)
  await fundOnFork(fork.url, asker)
  expect(await holdings(asker)).toEqual([parseEther('100'), 10_000_000_000n])
})

test("the dry run covers a token that is not the sandbox's", async () => {
  const asset = await readAsset(fork, token)
  expect(asset).toMatchObject({ symbol: 'USDC', name: 'USD Coin', decimals: 6 })
  await expect(readAsset(fork, holder)).rejects.toThrow('no ERC-20 token')

  const other = randomAddress()
  const calls = [
    callTo(token, erc20Abi, 'approve', other, 7n),
    callTo(token, erc20Abi, 'transfer', other, 5n),
  ]
  // The source has none of the sandbox's contracts.
  for (const chain of [fork, source]) {
    expect(await dryRunCalls(chain, holder, calls)).toMatchObject({
      failure: undefined,
      approvals: [{ step: 1, asset, spender: other, amount: 7n }],
      changes: [{ step: 2, asset, amount: -5n }],
    })
  }
})

test('burning shares is no payment to the zero address', async () => {
  const abi = parseAbi(['function redeem(uint256, address, address)'])
  const redeem = callTo(steadyVault.address, abi, 'redeem', 100n, deployer, deployer)
  const dryRun = await dryRunCalls(fork, deployer, [redeem])
  expect(blockingReason(dryRun)).toBeUndefined()
  expect(dryRun.changes.map(({ asset }) => asset)).toEqual([usdc, steadyVault])
})

test('a fork of another sandbox uses the contracts that are there', async () => {
  const second = await startSandbox({ forkUrl: fork.url })
  onTestFinished(second.stop)
  const client = createPublicClient({ transport: http(second.info.chain.rpcUrl) })
  expect(await client.getBlockNumber()).toBe((await fork.client.getBlockNumber()) + 1n)
})

test.skipIf(process.platform === 'win32')('the key is not in the process list', () => {
  const running = execFileSync('ps', ['-Ao', 'args'], { encoding: 'utf8' })
  expect(running).toContain('--fork-url=source')
  expect(running).not.toContain(`${provider.url}/?key`)
})

test('the key is in no answer, even when the source quotes it', async () => {
  const ask = async (method, ...params) =>
    fork.relay(JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }))
  const info = await ask('anvil_nodeInfo')
  provider.answer(/./, { status: 401, body: `Unknown key ${key}` })
  const refusal = await ask('eth_getBalance', randomAddress(), 'latest')
  expect(refusal).toContain("The fork's source answered 401 (Unknown key [redacted]).")
  expect(info).not.toContain(provider.url)
  expect(info + refusal + JSON.stringify(sandbox.info)).not.toContain(key)
})
