import { expect, onTestFinished, test, vi } from 'vitest'
import { createBundles } from './wallet-bundles.ts'

const signer = { chainId: 8453, from: `0x${'1'.repeat(40)}` }
const call = { kind: 'call', ...signer, to: `0x${'2'.repeat(40)}`, value: 16n, data: '0x' }
const hash = `0x${'a'.repeat(64)}`

function answering(request) {
  const provider = async () => ({ request: async (asked) => request(asked) })
  return createBundles(provider, provider)
}

test.each([
  ['0x2105', 'supported', true],
  ['8453', 'supported', true],
  ['eip155:8453', 'supported', true],
  ['0x2105', 'ready', false],
  ['0x1', 'supported', false],
])('capabilities under %s that say %s', async (key, status, isSupported) => {
  const bundles = answering(() => ({ [key]: { atomic: { status } } }))
  expect(await bundles.areSupported(signer)).toBe(isSupported)
})

test('a wallet that fails or never answers has no bundles', async () => {
  expect(await answering(() => Promise.reject({ code: 4200 })).areSupported(signer)).toBe(false)
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const asked = answering(() => new Promise(() => {})).areSupported(signer)
  await vi.advanceTimersByTimeAsync(1500)
  expect(await asked).toBe(false)
})

test.each([
  ...[5700, 5760, 4200, -32601].map((code) => [code, 'unsupported']),
  [4001, 'wallet-declined'],
  [5750, 'wallet-declined'],
  [5740, 'wallet-not-ready'],
  [-32603, -32603],
])('a bundle that is answered with %i rejects with %s', async (code, expected) => {
  const sending = answering(() => Promise.reject({ code })).send([call, call])
  await expect(sending).rejects.toMatchObject({ code: expected })
})

const receipts = [{ transactionHash: hash }, { transactionHash: hash }]
test.each([
  [{ status: 100 }, { state: 'waiting' }],
  ...[200, 500, 600].map((status) => [
    { status, receipts },
    { state: 'mined', hashes: [hash] },
  ]),
  [{ status: 400 }, { state: 'dropped' }],
  [{ status: 400, receipts }, undefined],
  [{ status: 500 }, undefined],
  [null, undefined],
])('the status %j', async (answer, status) => {
  expect(await answering(() => answer).status('1')).toEqual(status)
})
