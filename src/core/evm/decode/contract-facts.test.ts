import { createClient, http, stringToHex } from 'viem'
import { getCode, setCode } from 'viem/actions'
import { expect, onTestFinished, test } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { readFacts } from './contract-facts.ts'
import { weth as lookAlike, me, mystery, nft, stranger } from './testing/requests.ts'

/** Code that answers every call with one word. */
const answering = (text) => `0x7f${stringToHex(text, { size: 32 }).slice(2)}60005260206000f3`

test('names only what it can verify, and takes units from the chain', async () => {
  const sandbox = await startSandbox()
  onTestFinished(sandbox.stop)
  const { usdc, router, factory, steadyVault } = sandbox.contracts
  const client = createClient({ transport: http(sandbox.info.chain.rpcUrl) }).extend(() => ({
    mode: 'anvil',
  }))
  const routerCode = await getCode(client, { address: router })
  const codes = {
    [stranger]: `0xef0100${mystery.slice(2)}`,
    [mystery]: answering('MKR'),
    [nft]: answering('Uniswap V2 Router'),
    // The real router's code, wired to a factory that is not Uniswap's.
    [lookAlike]: routerCode.replaceAll(factory.slice(2).toLowerCase(), mystery.slice(2)),
  }
  for (const [address, bytecode] of Object.entries(codes))
    await setCode(client, { address, bytecode })

  const facts = await readFacts(client, [me, router, steadyVault, ...Object.keys(codes)])
  expect(facts[me]).toEqual({ code: 'none' })
  expect(facts[stranger]).toEqual({ code: 'delegated' })
  expect(facts[router].name).toBe('Uniswap V2 Router')
  expect(facts[lookAlike].name).toBeUndefined()
  expect(facts[steadyVault].asset).toBe(usdc)
  expect(facts[usdc]).toMatchObject({ symbol: 'USDC', decimals: 6 })
  expect(facts[mystery].symbol).toBe('MKR')
  expect(facts[nft].symbol).toBeUndefined()
})
