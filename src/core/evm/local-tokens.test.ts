import { afterAll, expect, test } from 'vitest'
import { usdc, weth } from '#sandbox/chain/assets.ts'
import { contracts } from '#sandbox/chain/contracts.ts'
import { startChain } from '#sandbox/chain/start-chain.ts'
import { randomAddress } from '#sandbox/testing/visitor.ts'
import { giveToken } from './local-tokens.ts'

const { chain, stop } = await startChain({ chainId: 8453 })
afterAll(stop)
const give = (token, amount, account = randomAddress()) =>
  giveToken(chain.client, { token, account }, amount)

test('a gift adds to what the account holds', async () => {
  const account = randomAddress()
  await give(weth.address, '1000', account)
  expect(await give(weth.address, '0.5', account)).toBe('1,000.5 WETH')
  expect(await chain.balanceOf(account, weth)).toBe(10_005n * 10n ** 17n)
})

test('an address that is no token is named', async () => {
  const [nobody, constant] = [randomAddress(), randomAddress()]
  await expect(give(nobody, '1')).rejects.toThrow(
    `There is no contract at ${nobody} on chain 8453.`,
  )
  await expect(give(contracts.router, '1')).rejects.toThrow(
    `The contract at ${contracts.router} on chain 8453 is no ERC-20 token.`,
  )
  // It answers 6 to every call.
  await chain.client.setCode({ address: constant, bytecode: '0x60065f5260205ff3' })
  await expect(give(constant, '1')).rejects.toThrow(
    `A balance of the token ${constant} cannot be set.`,
  )
})

test.for(['', '-1', '1e3', '1,5', '0.0000001'])('"%s" is refused, and never rounded', (amount) =>
  expect(give(usdc.address, amount)).rejects.toThrow('That is no amount of this token.'),
)
