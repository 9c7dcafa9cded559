import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { getAddress, parseTransaction, zeroAddress } from 'viem'
import { beforeAll, describe, expect, test } from 'vitest'
import { hasWrongChecksum } from '../../base/address.ts'
import { describedReview } from '../../review/testing/described-review.ts'
import { describeIntent } from '../decode/describe-intent.ts'
import { isOpaque } from '../decode/intent.ts'
import { addressesOf, amountsOf, rolesOf } from '../decode/roles.ts'
import { me } from '../decode/testing/requests.ts'
import { readTypedData } from '../messages/typed-data.ts'
import { describeByRegistry } from './describe.ts'
import { describedAddresses, describedAmounts } from './description.ts'
import { serveRegistry } from './testing/serve-registry.ts'

const folder = resolve(process.env.ERC7730_DIR ?? '../shared/erc7730')
const isPresent = existsSync(folder)
if (!isPresent) console.warn(`Skipped: there is no copy of the ERC-7730 registry in ${folder}.`)

function payloadOf({ rawTx, data, from = me }) {
  const signer = { from: getAddress(from) }
  if (data) {
    // Some of these made-up messages have a wrong checksum, and would be refused before any wording.
    const { json, problem } = readTypedData(
      JSON.stringify(data, (_, value) => (hasWrongChecksum(value) ? value.toLowerCase() : value)),
    )
    return json
      ? { kind: 'typed-data', ...signer, chainId: Number(data.domain.chainId), json }
      : { kind: 'unsupported', reason: problem, raw: '' }
  }
  const { chainId, to, value = 0n, data: bytes = '0x' } = parseTransaction(rawTx)
  // The tests give no sender. A permit is taken to be sent by its owner.
  if (bytes.startsWith('0xd505accf')) signer.from = getAddress(`0x${bytes.slice(34, 74)}`)
  return { kind: 'call', ...signer, chainId, to: getAddress(to), value, data: bytes }
}

function readCases() {
  return readdirSync(folder, { recursive: true })
    .filter((path) => /testsv2.*\.json$/.test(path))
    .flatMap((path) => {
      const { tests, dataProvider } = JSON.parse(readFileSync(join(folder, path), 'utf8'))
      const facts = Object.fromEntries(
        Object.entries(dataProvider?.tokens ?? {}).map(([address, { symbol, decimals }]) => [
          getAddress(address),
          { code: 'contract', symbol, decimals },
        ]),
      )
      return tests.map((one) => ({
        name: `${path}: ${one.description}`,
        expected: one.expected,
        payload: payloadOf(one),
        facts,
      }))
    })
}

/** Fields that our decoders leave out on purpose, by test and by label. */
const leftOut = [
  // A market's other terms, which the card lists as not checked.
  [/MorphoBlue.*(Supply|Withdraw) Collateral/, /^(Loan Token|Oracle|Irm)$/],
  [/MorphoBlue(?!.*Collateral)/, /^(Collateral Token|Oracle|Irm)$/],
  // The calls inside Safe's own MultiSend are shown in its place.
  [/Safe.*MultiSend batch/, /^(To|Transaction to)$/],
]

/** What a descriptor shows that our own reading does not bear out. */
function differences({ name, payload, intents: [intents] }, description) {
  const fields = description.fields.filter(
    ({ label }) => !leftOut.some(([tests, labels]) => tests.test(name) && labels.test(label)),
  )
  const amounts = describedAmounts({ fields }).filter(({ amount }) => amount > 0n)
  const roles = intents.map(rolesOf)
  const fees = roles.flatMap(({ fees = [] }) => fees).filter(({ amount }) => amount)
  const afterFees = ({ asset, amount }) => ({
    asset,
    amount: fees.reduce((left, fee) => left - (fee.asset === asset ? fee.amount : 0n), amount),
  })
  // A vault's token comes from the chain, which is not read here.
  const vault = intents.find(({ kind, asset }) => kind === 'vault' && !asset)
  const inVault = amounts.filter(({ amount }) => amount === vault?.amount)
  const own = intents.flatMap(amountsOf)
  const legs = [...own, ...own.map(afterFees), ...fees, ...inVault]
  const known = [
    zeroAddress,
    payload.from,
    payload.to,
    inVault[0]?.asset,
    ...intents.flatMap(addressesOf),
  ]
  const recipients = roles.flatMap(({ recipient }) => recipient ?? [])
  const labelled = (pattern) => fields.filter(({ label }) => pattern.test(label))
  return [
    ...amounts
      .filter((one) => !legs.some((leg) => leg.asset === one.asset && leg.amount === one.amount))
      .map(({ asset, amount }) => `${amount} of ${asset}`),
    // Morpho's descriptor gives its amounts as bare numbers.
    ...labelled(/^(Assets|Shares)$/)
      .flatMap(({ parts }) => parts[0].text ?? [])
      .filter((text) => text !== '0' && !intents.some(({ amount }) => `${amount}` === text)),
    ...describedAddresses({ fields }).filter((address) => !known.includes(address)),
    ...describedAddresses({ fields: labelled(/^(recipient|beneficiary|receiver)$/i) })
      .filter((address) => recipients.length > 0 && !recipients.includes(address))
      .map((address) => `paid to ${address}`),
  ].map((difference) => `${name}: ${difference}`)
}

describe.runIf(isPresent)("the public registry's own tests", () => {
  const access = { fetch }
  const cases = []
  const sources = { registry: '', access, patienceMs: 20_000 }
  beforeAll(async () => {
    const registry = await serveRegistry((path) =>
      readFile(join(folder, path)).catch(() => undefined),
    )
    sources.registry = registry.url
    for (const one of readCases()) {
      cases.push({
        ...one,
        ...(await describedReview([one.payload], sources, { facts: one.facts })),
      })
    }
    return registry.stop
  }, 90_000)

  const isDecoded = ({ intents: [own] }) => own.length > 0 && !own.some(isOpaque)
  const isInWords = ({ intents: [own] }) =>
    own.length > 0 && own.every((intent) => !isOpaque(intent) || intent.described)

  test('at least 98% are in words on the card', () => {
    const unread = cases.filter((one) => !isInWords(one)).map(({ name }) => name)
    const inWords = cases.length - unread.length
    console.info(`${inWords} of ${cases.length}, ${cases.filter(isDecoded).length} decoded`, unread)
    expect(cases).toHaveLength(509)
    expect(inWords / cases.length).toBeGreaterThanOrEqual(0.98)
  })

  test('a described card has the owner and the amounts that the registry expects', () => {
    let compared = 0
    for (const { name, expected, intents, words } of cases) {
      const [[intent, ...others]] = intents
      if (!intent?.described || intent.relay || others.length > 0) continue
      expect(describeIntent(intent, words), name).not.toMatch(/cannot be decoded|^$/)
      expect(intent.described.owner, name).toBe(expected.owner)
      const wanted = JSON.stringify(expected.fields)
      for (const { asset, amount } of describedAmounts(intent.described)) {
        const { decimals } = words.units(asset)
        if (amount === 0n || decimals === undefined) continue
        const [figure] = words.amount(asset, amount).replaceAll(',', '').split(' ')
        expect.soft(wanted, name).toContain(`"${figure} `)
        compared++
      }
    }
    expect(compared).toBeGreaterThan(50)
  })

  test('where a decoder and a descriptor both read one, amounts and addresses agree', async () => {
    const disagreements = []
    let compared = 0
    for (const one of cases.filter(isDecoded)) {
      const theirs = await describeByRegistry(one.payload, sources.registry, access)
      if (!theirs) continue
      compared++
      disagreements.push(...differences(one, theirs))
    }
    console.info(`${compared} are read by both`)
    expect(disagreements).toEqual([])
    expect(compared).toBeGreaterThan(100)
  })
})
