import fc from 'fast-check'
import { encodeFunctionData, parseAbi } from 'viem'
import { expect, test } from 'vitest'
import { encodeCall } from './encode-call.ts'

const address = '0x00000000000000000000000000000000000000aa'

test("values as text, as JSON and in Foundry's spelling encode alike", () => {
  const signature = 'f((address,uint256[],bool)[],int256,string)'
  const abi = parseAbi([`function ${signature}`])
  const numbers = fc.array(fc.bigInt(0n, 2n ** 256n - 1n), { maxLength: 3 })
  const property = fc.property(
    numbers,
    fc.boolean(),
    fc.bigInt(-9n, 9n),
    fc.string(),
    (list, flag, signed, text) => {
      const expected = encodeFunctionData({ abi, args: [[[address, list, flag]], signed, text] })
      for (const tuples of [
        [[address, list, flag]],
        JSON.stringify([[address, list.map(String), flag]]),
        `[(${address}, [${list}], ${flag})]`,
      ]) {
        expect(encodeCall(signature, [tuples, `${signed}`, text]).data).toBe(expected)
      }
    },
  )
  fc.assert(property, { seed: 1 })
})

test.each([
  ['f(uint256)', ['1.5'], '1.5 is not a valid uint256.'],
  ['f(uint256)', [1e21], '1e+21 is not a valid uint256.'],
  ['f(uint256)', [''], 'is not a valid uint256.'],
  ['f(uint8)', ['256'], /not in safe 8-bit unsigned integer range/],
  ['f(bool)', ['no'], 'no is not a valid bool.'],
  ['f(bytes)', ['0x123'], '0x123 is not a valid bytes.'],
  ['f(address,uint256)', [address], '(address,uint256) takes 2 values, and got 1.'],
  ['approve', [], '"approve" is not a function signature'],
])('%s refuses %j', (signature, values, error) => {
  expect(() => encodeCall(signature, values)).toThrow(error)
})
