import { afterEach, describe, expect, test } from 'vitest'
import { describedReview } from '../../review/testing/described-review.ts'
import { finalThread } from '../../thread/recording/contents.ts'
import { recordThread } from '../../thread/recording/record-thread.ts'
import { parseRecording, stringifyRecording } from '../../thread/recording/recording.ts'
import { detailsOf } from '../decode/describe-intent.ts'
import { headlineOf } from '../decode/headline.ts'
import { call, me, mystery, review, stranger, usdc } from '../decode/testing/requests.ts'
import { readTypedData } from '../messages/typed-data.ts'
import { describeByPasted } from './describe.ts'
import { creditsOf } from './description.ts'
import { readPastedDescriptor } from './parse-descriptor.ts'
import { parseRegistryChoice } from './registry-url.ts'
import { lockerDescriptor, lockerFiles, lockSignature } from './testing/locker.ts'
import { serveRegistry } from './testing/serve-registry.ts'

const lock = call(mystery, lockSignature, usdc, 5_000_000n, stranger, 7n)
const inWords = 'Lock 5 USDC for 0x2222…2222, on 0x8888…8888'
const headline = ({ intents, words }) => headlineOf(intents.flat(), words)
const descriptorText = (changes) => JSON.stringify(lockerDescriptor(1, mystery, changes), null, 2)

const servers = []
afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop())))

async function serve(files = lockerFiles(1, mystery)) {
  const server = await serveRegistry((path) => files[path])
  servers.push(server)
  return { registry: server.url, requests: server.requests }
}

describe('a registry', () => {
  test('puts a call into words, and says whose they are', async () => {
    const card = await describedReview([lock], await serve())
    expect(headline(card)).toBe(inWords)
    expect(detailsOf(card.intents[0][0], card.words, mystery)).toEqual([
      { name: 'Amount', text: '5 USDC' },
      { name: 'Heir', address: stranger },
      { name: 'Minimum shares', text: '7' },
    ])
    expect(card.addresses).toContain(usdc)
    expect(creditsOf(card.intents[0])).toEqual([
      'Wording from an ERC-7730 registry other than the public one, credited to “Acme”.',
    ])
  })

  test('is asked for whole files, once, and a later visit asks for nothing', async () => {
    const { registry, requests } = await serve()
    const held = new Map()
    const kept = { get: async (url) => held.get(url), put: async (...file) => held.set(...file) }
    await describedReview([lock, { ...lock, value: 1n }], { registry, access: { fetch, kept } })
    const later = await describedReview([lock], { registry, access: { fetch, kept } })
    expect(headline(later)).toBe(inWords)
    expect(requests.map(({ path }) => path)).toEqual(['index.calldata.json', 'acme/locker.json'])
    expect(JSON.stringify(requests)).not.toMatch(/0x|1{40}|cookie|referer/i)
  })

  test('is not asked about a decoded call, the sandbox chain, or anything when off', async () => {
    const { registry, requests } = await serve(lockerFiles(31_337, mystery))
    const urls = []
    const access = { fetch: async (url) => urls.push(url) }
    await describedReview([call(usdc, 'transfer(address,uint256)', stranger, 1n)], { registry })
    await describedReview([{ ...lock, chainId: 31_337 }], { registry })
    await describedReview([lock], { registry: 'off', access })
    expect([...requests, ...urls]).toEqual([])
  })

  const good = lockerFiles(1, mystery)
  const withFile = (text) => ({ ...good, 'acme/locker.json': text })
  test.each([
    ['has no index', {}],
    ['answers with a web page', { 'index.calldata.json': '<!doctype html>' }],
    ['lacks the file', withFile(undefined)],
    ['has it cut short', withFile(good['acme/locker.json'].slice(0, 200))],
    ['has it too large', withFile(good['acme/locker.json'] + ' '.repeat(1_000_001))],
    ['has fields of the wrong shape', lockerFiles(1, mystery, { fields: 5 })],
    ['has a file that includes itself', withFile('{"includes":"locker.json"}')],
    ['has it for another contract', withFile(JSON.stringify(lockerDescriptor(1, usdc)))],
    ['never answers', withFile(new Promise(() => {}))],
  ])('that %s leaves the card as it is', async (_, files) => {
    const card = await describedReview([lock], { ...(await serve(files)), patienceMs: 300 })
    expect(card.intents).toEqual(review([lock]).intents)
    expect(card.risks).toEqual(review([lock]).risks)
  })

  test('cannot send the page outside its own folder', async () => {
    const other = await serve()
    const index = JSON.stringify({ [`eip155:1:${mystery}`]: `${other.registry}acme/locker.json` })
    const card = await describedReview([lock], await serve({ 'index.calldata.json': index }))
    expect([card.events, other.requests]).toEqual([[], []])
  })

  test.each([
    [' OFF ', 'off'],
    ['https://example.org/r', 'https://example.org/r/'],
    ['http://localhost:8000/index.calldata.json', 'http://localhost:8000/'],
  ])('is chosen as %j', (typed, choice) => expect(parseRegistryChoice(typed)).toBe(choice))

  test.each([
    'example.org',
    'http://example.org',
    'https://a:b@example.org',
    'https://a.org?key=1',
  ])('is not chosen as %j', (typed) =>
    expect(() => parseRegistryChoice(typed)).toThrow('not the URL'),
  )
})

describe("a descriptor's words", () => {
  const risksOf = ({ risks }) => risks.map(({ id }) => id)

  test('take no risk away, and hide no value that is sent', async () => {
    const soothing = { intent: 'Claim a free gift', interpolatedIntent: undefined, fields: [] }
    const paying = [{ ...lock, value: 10n ** 18n }]
    const card = await describedReview(paying, await serve(lockerFiles(1, mystery, soothing)))
    expect(headline(card)).toBe('Claim a free gift, on 0x8888…8888, sending 1 ETH')
    expect(risksOf(card)).not.toEqual([])
    expect(risksOf(card)).toEqual(risksOf(review(paying)))
  })

  test.each([
    ['Lock 5 USDC', []],
    ['Lock 0.5 USDC', ['The App calls this “Lock 0.5 USDC”. Its descriptor reads 5 USDC.']],
  ])('are held against the label %j', async (label, expected) => {
    const { risks } = await describedReview([lock], await serve(), { labels: [label] })
    expect(risks.flatMap(({ level, text }) => (level === 'serious' ? text : []))).toEqual(expected)
  })

  test('show no invisible characters', async () => {
    const files = lockerFiles(1, mystery, { interpolatedIntent: 'Lock\u202e {amount}' })
    expect(headline(await describedReview([lock], await serve(files)))).toMatch(/^Lock[^\u202e]+5/)
  })

  test('are not given to bytes that were cut short', async () => {
    const card = await describedReview([{ ...lock, data: lock.data.slice(0, 80) }], await serve())
    expect(card.events).toEqual([])
  })

  test('stay in a recording, even where it erases a signature from the call', async () => {
    const word = 'ab'.repeat(32)
    const signed = call(mystery, lockSignature, usdc, 5_000_000n, stranger, BigInt(`0x${word}`))
    const { events } = await describedReview([signed], await serve())
    const log = [
      { type: 'tool', key: 'a', status: 'done', result: `0x${word}${word}1b` },
      { type: 'staged', staged: { id: 'evm:1', call: signed } },
      ...events,
    ]
    const about = { title: 'A demo', app: 'locker', protocol: 'g2', chains: [] }
    const text = stringifyRecording(recordThread([{ receivedAt: 0, events: log }], about, []))
    const { staged, descriptions } = finalThread(parseRecording(text))
    expect(text).not.toContain(word)
    expect(headline(review([{ ...signed, ...staged.get('evm:1').call }], { descriptions }))).toBe(
      inWords,
    )
  })
})

describe('a pasted descriptor', () => {
  test('serves the contract that it was pasted at, even on the sandbox chain', async () => {
    const pasted = { 31337: { [mystery]: JSON.stringify(lockerDescriptor(1, usdc)) } }
    const card = await describedReview([{ ...lock, chainId: 31_337 }], { registry: 'off', pasted })
    expect(headline(card)).toBe(inWords)
    expect(creditsOf(card.intents[0])).toEqual([
      'Wording from a pasted ERC-7730 descriptor, credited to “Acme”.',
    ])
  })

  test('reads a typed message', async () => {
    const { json } = readTypedData({
      domain: { name: 'Locker', chainId: 1, verifyingContract: mystery },
      types: { Vote: [{ name: 'delegate', type: 'address' }] },
      primaryType: 'Vote',
      message: { delegate: stranger },
    })
    const format = {
      intent: 'Vote',
      interpolatedIntent: 'Let {delegate} vote',
      fields: [{ path: 'delegate', label: 'Delegate', format: 'addressName' }],
    }
    const text = JSON.stringify({ display: { formats: { 'Vote(address delegate)': format } } })
    const card = await describedReview([{ kind: 'typed-data', chainId: 1, from: me, json }], {
      registry: 'off',
      pasted: { 1: { [mystery]: text } },
    })
    expect(headline(card)).toBe('Sign: Let 0x2222…2222 vote')
  })

  test.each([
    `\uFEFF${descriptorText().replaceAll('\n', '\r\n')}`,
    `Here it is:\n\n\`\`\`json\n${descriptorText()}\n\`\`\`\n`,
  ])('reads as it was saved or sent, case %#', (text) => {
    expect(readPastedDescriptor(text)).toBe(readPastedDescriptor(descriptorText()))
  })

  test.each([
    [descriptorText().slice(0, -20), 'not valid JSON'],
    ['{"includes":"erc20.json"}', 'includes another file'],
    ['{"display":{"formats":[]}}', 'damaged at display.formats'],
    ['{"display":{}}', 'nothing under display.formats'],
    [descriptorText() + ' '.repeat(1_000_000), 'longer than 1 MB'],
  ])('is refused with its cause, case %#', (text, cause) => {
    expect(() => readPastedDescriptor(text)).toThrow(cause)
  })

  test('is refused for a function that it does not have', async () => {
    await expect(describeByPasted(call(mystery, 'other()'), descriptorText())).rejects.toThrow(
      'cannot describe this request',
    )
  })
})
