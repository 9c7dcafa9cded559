import { getAddress, hashTypedData, keccak256, slice, toHex } from 'viem'
import { describe, expect, test } from 'vitest'
import { parseTransfer } from '#sandbox/apps/kit/prompts.ts'
import { scriptedApp } from '#sandbox/apps/kit/scripted-app.ts'
import { messageDigest } from '#sandbox/engine/signature-request.ts'
import { encodeCall } from '#sandbox/host-tools/encode-call.ts'
import { signTool } from '#sandbox/host-tools/sign-tool.ts'
import { stageTool } from '#sandbox/host-tools/transaction-tools.ts'
import { readStaging } from '../backend/agent-api/read-staging.ts'
import { readMessage, readTransaction } from '../backend/read-payload.ts'
import { parseJourney } from '../journeys/parse-journey.ts'
import { addressesIn, parseAddress } from './address.ts'

// From EIP-55, and the same with two digits swapped.
const right = '0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed'
const typo = '0x5aAeb6503F3E94C9b9A09f33669435E7Ef1BeAed'

test('an address in one letter case, or with its checksum, is read', () => {
  for (const text of [right, right.toLowerCase(), right.toUpperCase()])
    expect(parseAddress(text)).toBe(right)
  for (const text of [typo, right.slice(0, -1), `${right}0`, ` ${right}`, 5, undefined])
    expect(parseAddress(text)).toBeUndefined()
})

test('what is read in mixed case comes back letter for letter', () => {
  for (let seed = 0; seed < 500; seed++) {
    const address = getAddress(slice(keccak256(toHex(seed)), 12))
    const at = 2 + (seed % 39)
    const text = address.slice(0, at) + address[at + 1] + address[at] + address.slice(at + 2)
    expect(parseAddress(address)).toBe(address)
    expect([undefined, text]).toContain(parseAddress(text))
  }
})

test('addresses are found in prose, and hashes are not', () => {
  expect(addressesIn(`付${right}。Not (${typo}), see ${keccak256('0x')}`)).toEqual([
    { address: right, isMistyped: false },
    { address: typo.toLowerCase(), isMistyped: true },
  ])
})

test('the sandbox signs an address in one letter case, and leaves text as it is', () => {
  const upper = `0x${right.slice(2).toUpperCase()}`
  const types = {
    Pay: [
      { name: 'legs', type: 'Leg[]' },
      { name: 'note', type: 'string' },
    ],
    Leg: [{ name: 'to', type: 'address' }],
  }
  const data = (to) => ({
    domain: { verifyingContract: to },
    types,
    primaryType: 'Pay',
    message: { legs: [{ to }], note: upper },
  })
  expect(messageDigest({ kind: 'typed-data', typedData: data(upper) })).toBe(
    hashTypedData(data(right)),
  )
})

describe('a wrong checksum is refused, and named', () => {
  const typedData = {
    domain: {},
    types: { Pay: [{ name: 'to', type: 'address[]' }] },
    primaryType: 'Pay',
    message: { to: [typo] },
  }

  test('by the host tools', async () => {
    await expect(stageTool.run({}, { args: { to: typo } })).rejects.toThrow(
      'The address in "to": Its checksum is wrong',
    )
    expect(() => encodeCall('pay((address,uint256)[])', [`[(${typo},1)]`])).toThrow(
      `${typo}: Its checksum is wrong`,
    )
    await expect(signTool.run({}, { args: { typed_data: typedData } })).rejects.toThrow(typo)
  })

  test('by a scripted App', async () => {
    const app = scriptedApp({ reply: async (_, prompt) => parseTransfer(prompt)?.to })
    expect(await app.reply({}, `Send 1 ETH to ${right}`)).toBe(right)
    expect(await app.reply({}, `Send 1 ETH to ${typo}`)).toMatch(/Its checksum is wrong/)
  })

  test('in what a backend asks to have signed', () => {
    const call = { chain_id: 1, from: right, to: typo, data: '0x' }
    expect(readTransaction(call).reason).toMatch(/"to" address. Its checksum is wrong/)
    expect(readMessage({ chainId: 1, signer: right, typedData }).reason).toMatch(
      /"message.to.0" has a wrong checksum/,
    )
    const [{ staged }] = readStaging('stage_tx', call, { pending_tx_id: 1 })
    expect(staged.call).toBeUndefined()
  })

  test('in a journey', () => {
    const journey = {
      user_story: 'Pay',
      turns: [{ prompt: 'Pay' }],
      wallet_seed: { address: typo },
    }
    expect(JSON.stringify(parseJourney(JSON.stringify(journey)))).toMatch(/Its checksum is wrong/)
  })
})
