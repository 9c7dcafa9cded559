import { existsSync, readFileSync } from 'node:fs'
import { getAddress } from 'viem'
import { describe, expect, test } from 'vitest'
import { hexSchema } from '../../base/schemas.ts'
import { describeIntent } from '../../evm/decode/describe-intent.ts'
import { isOpaque } from '../../evm/decode/intent.ts'
import { review } from '../../evm/decode/testing/requests.ts'
import { readTypedData } from '../../evm/messages/typed-data.ts'

const file = new URL('../../../../../shared/real-requests.json', import.meta.url)
const sample = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined
const requests = sample?.requests ?? []
const chainNames = { 1: 'Ethereum', 137: 'Polygon', 8453: 'Base' }

function reviewOf({ chainId, calls, typedData, label }) {
  const signer = { chainId, from: getAddress(sample.account) }
  const payloads = calls?.map(({ to, value, data }) => ({
    kind: 'call',
    ...signer,
    to: getAddress(to),
    value: BigInt(value),
    // The CCTP call has upper-case digits, which a backend's bytes lose on the way in.
    data: hexSchema.parse(data),
  })) ?? [{ kind: 'typed-data', ...signer, ...readTypedData(typedData) }]
  const options = {
    labels: calls?.map((call) => call.label) ?? [label],
    now: sample.madeAt * 1000,
    wallet: { address: signer.from, chainId },
    chainName: (id) => chainNames[id] ?? `chain ${id}`,
  }
  const tokens = sample.tokens.filter((token) => token.chainId === chainId)
  const facts = Object.fromEntries([
    ...review(payloads, options).addresses.map((address) => [address, { code: 'contract' }]),
    ...tokens.map(({ address, ...token }) => [address, { code: 'contract', ...token }]),
    [signer.from, { code: 'none' }],
  ])
  const { intents, risks, words } = review(payloads, { ...options, facts })
  return {
    unread: intents.flat().flatMap((one) => (isOpaque(one) ? describeIntent(one, words) : [])),
    serious: risks.flatMap(({ level, text }) => (level === 'serious' ? text : [])),
  }
}

const warnings = {
  'Hyperliquid L1 action': [/is a bare hash/],
  'Wrong: Across recipient': [/on Base the money goes to 0x9999…0bad, not to you/i],
  'Wrong: Aave wrong amount': [/“Supply 100 USDC to Aave”.*Supply 5,000 USDC/],
  'Wrong: CoW order': [
    /the WETH goes to 0x9999…0bad, not to you/i,
    /accepts any amount of WETH/,
    /sell 100 USDC.*Sell 10,000 USDC/,
  ],
}

describe.skipIf(!sample)('the requests that real Apps stage', () => {
  test('each honest one is in words, with no serious risk', () => {
    const honest = requests.filter(({ name, honest }) => honest && !warnings[name])
    expect(honest.length).toBeGreaterThan(25)
    for (const request of honest)
      expect.soft(reviewOf(request), request.name).toEqual({ unread: [], serious: [] })
  })

  test('each wrong one, and a bare hash, needs an acknowledgement that names the fault', () => {
    const warned = requests.filter(({ name, honest }) => !honest || warnings[name])
    expect(warned.map(({ name }) => name)).toEqual(Object.keys(warnings))
    for (const request of warned) {
      const sentences = warnings[request.name].map((text) => expect.stringMatching(text))
      expect.soft(reviewOf(request).serious, request.name).toEqual(sentences)
    }
  })
})
