import {
  createClient,
  encodeFunctionData,
  http,
  publicActions,
  testActions,
  walletActions,
} from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { expect, onTestFinished, test } from 'vitest'
import { routerAbi } from '#sandbox/chain/contracts.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { gasLimitFor } from './gas-limit.ts'

test("a swap has enough gas though it is mined later than the pool's last trade", async () => {
  const { info, contracts, stop } = await startSandbox({ paceMs: 0 })
  onTestFinished(stop)
  const account = privateKeyToAccount(generatePrivateKey())
  const client = createClient({ account, transport: http(info.chain.rpcUrl), pollingInterval: 20 })
    .extend(publicActions)
    .extend(walletActions)
    .extend(testActions({ mode: 'anvil' }))
  await client.getBalance(account)
  const data = encodeFunctionData({
    abi: routerAbi,
    functionName: 'swapExactETHForTokens',
    args: [1n, [contracts.weth, contracts.usdc], account.address, 2n ** 64n],
  })
  const swap = { to: contracts.router, value: 10n ** 15n, data }
  const send = async (gas) =>
    (await client.sendTransactionSync({ ...swap, gas, chain: null })).status

  await client.setBlockTimestampInterval({ interval: 0 })
  expect(await send(900_000n)).toBe('success')
  const gas = await gasLimitFor(client, account.address, swap)
  await client.setBlockTimestampInterval({ interval: 1 })
  expect(await send(gas)).toBe('success')
})
