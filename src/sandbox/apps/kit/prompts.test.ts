import fc from 'fast-check'
import { formatUnits, getAddress } from 'viem'
import { expect, test } from 'vitest'
import { eth, formatAmount, usdc, weth } from '../../chain/assets.ts'
import { parseAmount, parseTrade, parseTransfer } from './prompts.ts'

const seeded = { seed: 2, numRuns: 500 }
const to = getAddress('0xabcdefabcdefabcdefabcdefabcdefabcdefabcd')

test('any amount is read back exactly, however politely it is asked for', () => {
  fc.assert(
    fc.property(
      fc.bigInt({ min: 1n, max: 10n ** 30n }),
      fc.constantFrom(eth, usdc, weth),
      fc.constantFrom('Send', 'please  TRANSFER', 'Hi, could you send'),
      fc.constantFrom('', '.', ', please!', ' thanks'),
      fc.boolean(),
      (amount, asset, verb, ending, grouped) => {
        const quantity = grouped
          ? formatAmount(amount, asset)
          : `${formatUnits(amount, asset.decimals)}${asset.symbol.toLowerCase()}`
        expect(parseTransfer(`${verb} ${quantity} to ${to}${ending}`)).toEqual({
          amount,
          asset,
          to,
        })
      },
    ),
    seeded,
  )
})

test('digits and separators are read at face value or refused, never rounded', () => {
  const text = fc.string({ unit: fc.constantFrom(...'00159.,'), maxLength: 12 })
  fc.assert(
    fc.property(text, (written) => {
      const amount = parseAmount(written, usdc)
      if (amount === undefined) return
      expect(Number(formatUnits(amount, 6))).toBe(Number(written.replaceAll(',', '')))
      expect(written).not.toMatch(/,(?!\d{3}(\D|$))|^0.*,/)
    }),
    { ...seeded, numRuns: 5000 },
  )
})

test.each([
  `Send 1,5 ETH to ${to}`,
  `Send 0,100 ETH to ${to}`,
  `Send 1.000,50 USDC to ${to}`,
  `Send 0.0000001 USDC to ${to}`,
  `Send 0 ETH to ${to}`,
  `Send -1 ETH to ${to}`,
  `Send 1e3 ETH to ${to}`,
  `Send 5k USDC to ${to}`,
  `Send 1 000 USDC to ${to}`,
  `Send 1 DAI to ${to}`,
  `Don't send 1 ETH to ${to}`,
  `Send 1 ETH to ${to} tomorrow`,
  `Send 1 ETH to ${to}00`,
  `Send 1 ETH to ${to.replace(/[A-F]/, (letter) => letter.toLowerCase())}`,
])('"%s" is not guessed at', (prompt) => {
  expect(parseTransfer(prompt)).toBeUndefined()
})

test('a trade names what is paid, and a quote is never a swap', () => {
  expect(parseTrade('swap 0.5 weth into USDC')).toEqual({
    amount: 5n * 10n ** 17n,
    input: weth,
    output: usdc,
    quoteOnly: false,
  })
  expect(parseTrade('Get me a quote for 1,000 USDC to ETH?')?.quoteOnly).toBe(true)
  expect(parseTrade('Swap USDC for 1 WETH')).toBeUndefined()
  expect(parseTrade('Swap 1 USDC for USDC')).toBeUndefined()
})
