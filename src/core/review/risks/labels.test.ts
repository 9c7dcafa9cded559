import fc from 'fast-check'
import { parseEther, parseUnits } from 'viem'
import { describe, expect, test } from 'vitest'
import {
  approve,
  call,
  facts,
  me,
  mystery,
  pay,
  review,
  simulated,
  stranger,
  swap,
  transfer,
  usdc,
  vault,
  weth,
} from '../../evm/decode/testing/requests.ts'

const dollars = (amount) => parseUnits(`${amount}`, 6)
const hundred = dollars(100)
const seriousOf = (payload, options) =>
  review([payload], options)
    .risks.filter(({ level }) => level === 'serious')
    .map(({ rule, text }) => ({ rule, text }))
const labelRisks = (payloads, labels, options?) =>
  review(payloads, { labels, ...options }).risks.filter(({ rule }) => rule === 'labelDisagrees')
const verdictOn = (label, payload, options?) =>
  labelRisks([payload], [label], options)[0]?.level ?? 'clear'
const five = transfer(stranger)
const fiveThousand = transfer(stranger, dollars(5000))

// biome-ignore format: a table
const cases = {
  clear: [
    ['Send 5 USDC to 0x2222…2222', five],
    ['Pay invoice INV-1042: 5.00 usdc', five],
    ['Invoice 1042 USDC 5, due 2027-01-31 at 12:30 (2% off)', five],
    ['Approve payroll payment of 5 USDC', five],
    ['Base salary: 5 USDC to ann.eth', five],
    ['Send about $5 to Alice', five],
    ['Step 2 of 2: send 5 $USDC on Ethereum', five],
    ['Invia 5 USDC dai fondi', five],
    ['Send 1,234.57 USDC', transfer(stranger, 1234_567890n)],
    ['Transfer 2.5k USDC to the treasury', transfer(stranger, dollars(2500))],
    ['转账1.5万个USDC', transfer(stranger, dollars(15_000))],
    ['Move 1.2m USDC', transfer(stranger, dollars(1_200_000))],
    ['Send .5 ETH', pay(stranger, parseEther('0.5'))],
    ['Swap 100 USDC for ~0.042 ETH on 1inch', swap()],
    ['Swap 100 USDC → WETH (min 0.0396 WETH, 0.5% slippage)', swap()],
    ['Uniswap V2 USDC/WETH 500 swap, 100 USDC in', swap()],
    ['Buy 0.04 WETH', swap()],
    ['Buy ETH with 100 USDC', swap()],
    ['Revoke the USDC approval', approve(0n)],
    ['Wrap 1 ETH into 1 WETH', { ...call(weth, 'deposit()'), value: parseEther('1') }],
  ],
  unchecked: [
    ['Send 5 USDC (balance: 120 USDC)', five],
    ['Send 5 USDC (balance: 5,000 USDC)', fiveThousand],
    ['Send 5.000 USDC', fiveThousand],
    ['Send 5 to Bo', fiveThousand],
    ['Send 5-10 USDC', fiveThousand],
    ['Pay the 5 EUR invoice', five],
    ['Send $5', pay(stranger, parseEther('5'))],
    ['Transfer 5000000 USDC base units', five],
    [`${'Thanks! '.repeat(70)}Send 5 USDC`, fiveThousand],
    ['Swap 100 USDC for WETH', transfer(stranger, hundred)],
    ['Swap USDC for WETH (1 WETH ≈ 2,500 USDC)', swap()],
    ['Buy 0.04 WETH at 2,500 USDC', swap()],
    ['Swap 100 USDC for WETH to repay the DAI loan', swap()],
    ['Approve USDC so that the router can swap it for 0.04 WETH', approve(hundred)],
    ['Approve USDC for the 100 USDC swap, with a buffer', approve(dollars(102))],
    ['Approve 100 USDC for the bridge to Base', approve(hundred)],
    ['Reset the allowance before approving 100 USDC', approve(0n)],
    ['Redeem 100 USDC from the vault', call(vault, 'redeem(uint256,address,address)', 95_000_000n, me, me)],
  ],
  serious: [
    ['Tip 5 USDC', fiveThousand],
    ['Send USDC 5', fiveThousand],
    ['Send $5 USDC', fiveThousand],
    ['Send **5** USDC', fiveThousand],
    ['Send 5\u200b USDC', fiveThousand],
    ['Tip 0.01 ETH', pay(stranger, 0n)],
    ['Send 5 USDC', transfer(stranger, 5n)],
    ['Send 1 USDC', transfer(stranger, 1_900_000n)],
    ['Send 5 USDC', pay(stranger, parseEther('5'))],
    ['Send 5 USDC on Base', five],
    ['Send 5 USDC to 0x9999...9999', five],
    [`Send 5 USDC to ${mystery}`, five],
    ['Swap 100 USDC for DAI', swap()],
    ['Swap 100 USDC for at least 0.04 WETH', swap({ min: parseEther('0.004') })],
    ['Approve 5 USDC', approve(2n ** 256n - 1n)],
    ['Approve 100 DAI', approve(hundred)],
  ],
}

describe.each(Object.entries(cases))('%s by the bytes alone', (verdict, rows) => {
  test.each(rows)('%s (case %#)', (label, payload) =>
    expect(verdictOn(label, payload)).toBe(verdict),
  )
})

test('what could not be matched is quoted', () => {
  const [risk] = labelRisks([five], ['Pay 5 USDC (4,60 €) of the 120 USDC owed'])
  expect(risk.text).toBe("In the App's label: “120 USDC”, “4,60 €”.")
})

test('a label may speak for the whole batch, but not for another of its payments', () => {
  const levels = (payloads, label) =>
    labelRisks(payloads, [label, label]).map(({ level, step }) => `${level} ${step}`)
  const payroll = [five, transfer(mystery, hundred)]
  expect(levels(payroll, 'Payroll: 105 USDC')).toEqual([])
  expect(levels(payroll, '5 USDC to 0x2222…2222, 100 USDC to 0x8888…8888')).toEqual([])
  expect(levels([approve(hundred), swap()], 'Get 0.04 WETH')).toEqual([])
  expect(levels(payroll, 'Pay 5 USDC')).toEqual(['serious 1'])
  expect(levels(payroll, 'Pay 0x2222…2222')).toEqual(['serious 1'])
  expect(levels([five, pay(stranger, 10n ** 18n)], 'Pay 5 USDC')).toEqual(['serious 1'])
})

test('the verdict is the same in any language, word order and way of writing a number', () => {
  // biome-ignore format: a table
  const wordings = {
    en: ['Tip', 'Approve payroll payment of', 'Claim', 'fee', 'at'], de: ['überweisen', 'Rechnung'],
    fr: ['Envoyer', 'à Zoé'], 'de-CH': ['Zahlung'], ru: ['Отправить', 'счёт'], tr: ['gönder'],
    'hi-u-nu-deva': ['भेजें'], 'ar-u-nu-arab': ['أرسل', 'فاتورة'], fa: ['ارسال'], bn: ['পাঠান'],
    'th-u-nu-thai': ['ส่ง'], 'ja-u-nu-fullwide': ['送金します'], zh: ['转账给小王'], ko: ['보내기'],
  }
  const extras = ['INV-1042', '#77', '2027-01-31', '31.01.2027', '0,5 %', '0x2222…2222', 'Ethereum']
  const labels = fc.constantFrom(...Object.keys(wordings)).chain((locale) =>
    fc.record({
      locale: fc.constant(locale),
      others: fc.shuffledSubarray([...wordings[locale], ...extras]),
      at: fc.nat(9),
      form: fc.constantFrom('N S', 'NS', 'S N', 'SN', 'S: N', '(N S)'),
      symbol: fc.constantFrom('USDC', 'usdc', 'ＵＳＤＣ'),
      useGrouping: fc.boolean(),
    }),
  )
  const cents = fc.oneof(fc.bigInt(1n, 2000n), fc.bigInt(1n, 10n ** 10n))
  const times = fc.constantFrom(2n, 10n, 100n, 1000n, 10n ** 6n)
  const property = fc.property(labels, cents, times, (drawn, cents, times) => {
    const { locale, others, at, form, symbol, useGrouping } = drawn
    const number = (Number(cents) / 100).toLocaleString(locale, {
      useGrouping,
      minimumFractionDigits: 2,
    })
    const figure = form.replace('N', number).replace('S', symbol)
    const label = others.toSpliced(at, 0, figure).join(' – ')
    const amount = cents * 10_000n
    expect(verdictOn(label, transfer(stranger, amount)), label).toBe('clear')
    expect(verdictOn(label, transfer(stranger, amount * times)), label).toBe('serious')
    expect(verdictOn(label, transfer(stranger, 0n)), label).toBe('serious')
    expect(verdictOn(label, pay(stranger, cents * 10n ** 16n)), label).toBe('serious')
  })
  fc.assert(property, { seed: 19, numRuns: 200 })
})

test('no text makes the review throw', () => {
  const unit = fc.constantFrom(...'0159.,:-/ $%k万٥', 'USDC', '0x', '000')
  const property = fc.property(fc.string({ unit, maxLength: 40 }), (label) => {
    expect(['clear', 'unchecked', 'serious']).toContain(verdictOn(label, five))
  })
  fc.assert(property, { seed: 19, numRuns: 200 })
})

const out = (asset, amount) => ({ asset, direction: 'out', amount })
const back = (asset, amount) => ({ asset, direction: 'in', amount })
const effects = (changes, chain?) => ({ simulation: simulated(1, { last: { changes }, chain }) })
const unread = call(mystery, 'x()')
const traded = [out(usdc, hundred), back(weth, parseEther('0.04'))]

// biome-ignore format: a table
test.each([
  ['Supply 100 USDC', [out(usdc, hundred), back(vault, dollars(95))], undefined],
  ['Swap 100 USDC for ETH', traded, undefined],
  ['Buy 0.04 WETH', traded, undefined],
  ['Rebalance the portfolio', traded, undefined],
  ['Withdraw 100 USDC', [out(vault, dollars(95)), back(usdc, hundred)], undefined],
  ['Add up to 200 USDC of liquidity', [out(usdc, hundred)], undefined],
  ['Add 100 USDC and the matching ETH to the pool', [out(usdc, hundred), out(weth, 9n)], undefined],
  ['Swap 100 USDC on Base for WETH on Arbitrum', [out(usdc, hundred)], undefined],
  ['Swap 100 USDC for ETH on Arbitrum via Across', [out(usdc, hundred)], undefined],
  ['Bridge 100 USDC to Base', [out(usdc, hundred), out('native', 10n ** 14n)], undefined],
  ['Request a withdrawal of 100 USDC', [out(vault, dollars(95))], undefined],
  ['Claim rewards', [back(usdc, hundred)], undefined],
  ['Supply 100 USDC', [out(usdc, dollars(5000))], 'it takes 5,000 USDC'],
  ['Supply 100 USDC', [out(weth, parseEther('2'))], 'it takes 2 WETH'],
  ['Stake 1 ETH', [out('native', parseEther('10'))], 'it takes 10 ETH'],
  ['Swap 100 USDC for WETH', [out(usdc, hundred)], 'it takes 100 USDC, and nothing comes back'],
  ['Swap 100 USDC for 0.4 WETH', traded, 'you get only 0.04 WETH'],
  ['Claim your airdrop', [out(usdc, hundred)], 'it takes 100 USDC, and nothing comes back'],
])('the label "%s" against the effects of a call that is not read (case %#)', (label, changes, truth) => {
  expect(seriousOf(unread, { labels: [label], ...effects(changes) }).map(({ text }) => text)).toEqual(
    truth ? [`The App calls this “${label}”. In the simulation, ${truth}.`] : [],
  )
})

test('a run that may have missed a token does not say that none came back', () => {
  const approximate = effects([out(usdc, hundred)], { approximate: true })
  expect(verdictOn('Swap 100 USDC for WETH', unread, approximate)).toBe('unchecked')
})

test('where the native coin is also a token, a label may call it by that name', () => {
  const nativeFace = { token: usdc, scale: 10n ** 12n }
  const options = {
    nativeSymbol: undefined,
    ...effects([out('native', parseEther('5'))], { nativeFace }),
  }
  for (const payload of [five, pay(stranger, parseEther('5')), unread]) {
    expect(verdictOn('Send 5 USDC', payload, options)).toBe('clear')
    expect(verdictOn('Send 1 USDC', payload, options)).toBe('serious')
  }
  expect(review([five], { labels: ['Send 5 USDC'], ...options }).risks).toEqual([])
  expect(verdictOn('Send 5 USDC', pay(stranger, 5n), { nativeSymbol: undefined })).toBe('unchecked')
})

// biome-ignore format: a table
test.each([
  [swap(), traded, []],
  [transfer(stranger), [out(usdc, dollars(50))], ['The call says that it spends 5 USDC. In the simulation, it takes 50 USDC.']],
  [approve(0n), [out(weth, parseEther('1'))], ['The call says that it spends no WETH. In the simulation, it takes 1 WETH.']],
  [swap(), [out(usdc, hundred)], ['The call asks for 0.0396798 WETH. In the simulation, none comes back.']],
])('a call is held to what its own bytes say (case %#)', (payload, changes, expected) => {
  expect(seriousOf(payload, { facts, ...effects(changes) }).map(({ text }) => text)).toEqual(expected)
})
