import { encodeErrorResult, maxUint256, parseAbiItem } from 'viem'
import { describe, expect, test } from 'vitest'
import { unresolvedBeside } from '../commit/unresolved-calls.ts'
import {
  approve,
  facts,
  me,
  mystery,
  pay,
  router,
  simulated,
  stranger,
  swap,
  transfer,
  usdc,
  weth,
} from '../evm/decode/testing/requests.ts'
import { decodeRevert } from '../evm/revert-reason.ts'
import { barred, cardsOf, isLive } from '../thread/cards.ts'
import { causeNamedIn } from '../thread/revert-cause.ts'
import { batchFingerprint } from '../thread/simulation.ts'
import { simulationKey } from '../thread/thread.ts'
import { appNoticeOf } from './app-notice.ts'
import { notesOf } from './card-notes.ts'
import { commitGate } from './commit-gate.ts'
import { movementOf } from './movement.ts'
import { revertWords } from './revert-words.ts'
import { reviewCard } from './review.ts'

const now = Date.UTC(2027, 0, 1)
const hundred = 100_000_000n
const hashOf = (digit) => `0x${digit.repeat(64)}`
const batch = [approve(hundred), swap()]
const traded = (amount) => [
  { asset: usdc, direction: 'out', amount: hundred },
  { asset: weth, direction: 'in', amount: amount * 10n ** 12n },
]
const plan = simulated(2, { last: { changes: traded(39_012n) } })
const mined = (rest = {}) => ({
  block: 9,
  via: 'direct',
  fee: 10n ** 14n,
  changes: [],
  grants: [],
  ...rest,
})
const landed = (digit, effects = {}, rest = {}) => ({
  state: 'confirmed',
  hash: hashOf(digit),
  mined: mined(effects),
  ...rest,
})

/** A request's card. `progress` is the journal's word on each step, and `held` the backend's. */
function cardOf(payloads, { progress, held = [], simulation, ...rest } = {}) {
  const request = payloads.map((payload, index) => ({
    ...{ id: `${index}`, requestId: 'r', index, count: payloads.length, version: 1, handle: '' },
    ...{ state: 'open', payload, ...held[index] },
  }))
  const outcome = progress && {
    ...{ requestId: 'r', revision: 1, running: false, declined: false, notice: 'none', ...rest },
    steps: request.map((step, index) => ({
      request: step,
      progress: { state: 'untouched', since: now, ...progress[index] },
    })),
  }
  const print = () => batchFingerprint({ chainId: 1, from: me, calls: payloads })
  return cardsOf({
    staged: new Map(),
    steps: new Map(request.map((step) => [step.id, step])),
    outcomes: new Map(outcome ? [['r', outcome]] : []),
    simulations: new Map(simulation ? [[simulationKey('r', print()), simulation]] : []),
  })[0]
}

const reviewOf = (card, unresolved = []) =>
  reviewCard(card, {
    ...{ facts, abis: {}, now, nativeSymbol: 'ETH', unresolved },
    ...{ wallet: { address: me, chainId: 1 }, chainName: String },
  })
const notes = (card) => notesOf(card, reviewOf(card))
const said = (card) =>
  notes(card)
    .flatMap(({ title = [], text = [] }) => [title, text].flat())
    .join(' ')
const moved = (card) => movementOf(card, reviewOf(card).words)

describe('what moved', () => {
  test('a finished card shows the receipts and the fee, not the plan', () => {
    const grants = [{ token: usdc, spender: router, kind: 'allowance', amount: hundred }]
    const progress = [landed('a', { grants }), landed('b', { changes: traded(38_889n) })]
    expect(moved(cardOf(batch, { simulation: plan, progress }))).toMatchObject({
      source: 'receipts',
      changes: traded(38_889n),
      grants: ['Approved 100 USDC for Uniswap V2 Router'],
      fee: 'Network fee paid: 0.0002 ETH',
      note: undefined,
    })
  })

  test('a bundle has one receipt for all its steps', () => {
    const progress = [
      landed('a', { changes: traded(1n), fee: 0n }),
      { state: 'confirmed', hash: hashOf('a') },
    ]
    expect(moved(cardOf(batch, { progress }))).toMatchObject({
      changes: traded(1n),
      fee: 'No network fee was paid in ETH',
      note: undefined,
    })
  })

  test('the plan stays in view in the wallet, and is never passed off as what moved', () => {
    const of = (progress) => moved(cardOf(batch, { simulation: plan, progress }))
    expect(of([landed('a'), { state: 'prompting' }])).toMatchObject({
      source: 'simulation',
      changes: traded(39_012n),
    })
    expect(of([{ state: 'confirmed' }, { state: 'confirmed' }])).toMatchObject({
      title: 'Expected before it was sent',
      note: expect.stringContaining('may differ'),
    })
    expect(of([{ state: 'rejected' }])).toBeUndefined()
    expect(of([landed('a'), { state: 'rejected' }])).toMatchObject({
      source: 'receipts',
      changes: [],
    })
  })

  test('what is not established is not shown as no change', () => {
    const progress = [
      landed(
        'a',
        { fee: undefined },
        { state: 'unestablished', detail: 'Another account sent it.' },
      ),
    ]
    const card = cardOf([swap()], { progress })
    expect(moved(card)).toMatchObject({ changes: undefined, fee: 'The network fee is not known' })
    expect(said(card)).toMatch(/It was mined, but .* Another account sent it\. Count it as done/)
    expect(isLive(card)).toBe(false)
  })
})

describe('paying twice', () => {
  const warns = (second, first, sessionId = 'another') =>
    reviewOf(
      second,
      unresolvedBeside(second, {
        ...{ sessionId, now, turns: new Map(), titleOf: String },
        records: [{ ...first.outcome, origin: { sessionId: 'own' } }],
      }),
    ).risks.some(({ rule }) => rule === 'mayPayTwice')
  const again = cardOf([approve(hundred), swap({ min: 5n })])

  // biome-ignore format: a table
  test.each([
    ['in the wallet', [landed('a'), { state: 'prompting' }], true],
    ['at its approval', [{ state: 'prompting' }], true, { running: true }],
    ['pending', [landed('a'), { state: 'pending', hash: hashOf('b') }], true],
    ['mined differently', [landed('a'), { state: 'mismatched', hash: hashOf('b') }], true],
    ['not established', [landed('a'), { state: 'unestablished', hash: hashOf('b') }], true],
    ['dismissed', [landed('a'), { state: 'dismissed' }], true],
    ['dismissed, and its nonce is spent', [landed('a'), { state: 'dismissed', nonceSpent: true }], false],
    ["rejected, on the user's word", [landed('a'), { state: 'disowned' }], false],
    ['refused, and the nonce is not read yet', [landed('a'), { state: 'rejected', refused: 'rejected' }], true],
    ['refused, and the nonce agrees', [landed('a'), { state: 'rejected', refused: 'rejected', nonceAfter: 1 }], false],
    ['mined differently, and paid nothing', [landed('a'), landed('b', {}, { state: 'mismatched' })], false],
    ['changed before the wallet opened', [landed('a'), { state: 'mismatched' }], false],
    ['stopped at an unknown approval', [{ state: 'unknown' }], false],
    ['confirmed', [landed('a'), landed('b')], false],
  ])('when the first is %s', (_, progress, expected, rest = {}) => {
    expect(warns(again, cardOf(batch, { progress, ...rest }))).toBe(expected)
  })

  test('a card is no second try of itself, nor is a transfer to someone else', () => {
    const first = cardOf([transfer(stranger)], { progress: [{ state: 'prompting' }] })
    const asClicked = cardOf([transfer(stranger)])
    expect([first, asClicked].map((card) => warns(card, first, 'own'))).toEqual([false, false])
    const others = [cardOf([transfer(mystery)]), asClicked]
    expect(others.map((card) => warns(card, first))).toEqual([false, true])
  })
})

// biome-ignore format: a table
test.each([
  ['Ready', batch, [landed('a')], 'The approval landed. The swap was not sent.'],
  ['Partly landed', batch, [landed('a'), { state: 'rejected' }], 'The approval landed. The swap was not sent. What landed stays'],
  ['Partly landed', batch, [landed('a'), { state: 'reverted', hash: hashOf('b') }], 'The approval landed. The swap reverted.'],
  ['Unknown', batch, [landed('a'), { state: 'unknown' }], 'The approval landed. The swap may have been sent.'],
  ['Partly landed', [1n, 2n, 3n, 4n].map((value) => pay(stranger, value)), [landed('a'), { state: 'rejected' }], 'Step 1 landed. Steps 2 to 4 were not sent.'],
  ['Unknown', batch, [{ state: 'unknown' }], "activity. It is only an approval"],
  ['Unknown', batch, [{ state: 'unknown' }, { state: 'unknown' }], 'could pay twice'],
  ['Unknown', [swap(), approve(0n)], [landed('a'), { state: 'unknown' }], 'could pay twice'],
  ['Rejected', [swap()], [{ state: 'disowned' }], 'You said that you rejected it in the wallet.'],
  ['Unknown', [swap()], [{ state: 'unknown', awaitsOwners: true }], "It awaits the Safe's owners"],
  ['Mismatched', [approve(hundred)], [landed('a', {}, { state: 'mismatched', detail: 'Your wallet approved 250 USDC in place of 100.' })], 'Your wallet approved 250 USDC in place of 100.'],
])('%s says what happened (case %#)', (state, payloads, progress, words) => {
  const card = cardOf(payloads, { progress })
  expect(card.state).toBe(state)
  expect(said(card)).toContain(words)
})

test('a dismissed send is Confirmed once the backend shows it', () => {
  const progress = [{ state: 'dismissed' }]
  expect(cardOf([swap()], { progress }).state).toBe('Unknown')
  const card = cardOf([swap()], { progress, held: [{ state: 'confirmed', hash: hashOf('a') }] })
  expect([card.state, card.steps[0].hash, said(card)]).toEqual(['Confirmed', hashOf('a'), ''])
})

test('a backend that denies what landed is contradicted', () => {
  const card = (state) => cardOf([swap()], { progress: [landed('a')], held: [{ state }] })
  expect(card('mismatched').state).toBe('Confirmed')
  expect(said(card('mismatched'))).toContain('The backend disagrees. Do not pay again.')
  expect(said(card('submitted'))).toBe('')
})

// biome-ignore format: a table
test.each([
  [[landed('a', {}, { told: 'sent' }), landed('b', {}, { told: 'sent' })], 'sent', /^App notified We reported this as sent\.$/],
  [[landed('a', {}, { told: 'sent' }), { state: 'rejected', told: 'rejected' }], 'sent', /step 1 as sent and step 2 as rejected\.$/],
  [[{ state: 'mismatched', told: 'rejected' }], 'sent', /step 1 as rejected\. .* may say that you rejected it\.$/],
  [[{ state: 'unknown', told: 'doubt' }], 'sent', /step 1 as possibly paid/],
  [[{ state: 'failed' }], 'none', /^We have told the App nothing$/],
  [[landed('a', {}, { told: 'sent' }), { state: 'dismissed' }], 'sent', /^The App has not been told how this ended$/],
  [[{ state: 'rejected' }], 'due', /^App not yet notified$/],
])('the card says what the App was told (case %#)', (progress, notice, words) => {
  const { title, text = '' } = appNoticeOf(cardOf(batch, { progress, notice }))
  expect(`${title} ${text}`.trim()).toMatch(words)
})

test.each([
  [{ state: 'rejected' }, 'sent', true],
  [{ state: 'failed' }, 'sent', true],
  [{ state: 'expired' }, 'impossible', true],
  [{ state: 'failed', hash: hashOf('a') }, 'sent', false],
  [{ state: 'attempted' }, 'impossible', false],
])(
  'whether the App has heard of a send follows from what is held: %j',
  (step, notice, isUnheard) => {
    const card = cardOf([swap()], {
      progress: [landed('a', {}, { told: 'sent' })],
      held: [step],
      notice,
    })
    expect(appNoticeOf(card).title.includes('has not heard')).toBe(isUnheard)
  },
)

test('a request that ended without us claims no notice', () => {
  expect(appNoticeOf(cardOf([swap()], { held: [{ state: 'expired' }] }))).toBeUndefined()
})

describe('reverts', () => {
  const error = (signature, ...args) =>
    decodeRevert(encodeErrorResult({ abi: [parseAbiItem(`error ${signature}`)], args }))

  test('a price move is said once, with the raw text behind it', () => {
    const reason = 'UniswapV2Router: INSUFFICIENT_OUTPUT_AMOUNT'
    const simulation = simulated(2, {
      chain: { verdict: 'reverted' },
      last: { status: 'reverted', reason },
    })
    const card = cardOf(batch, { simulation })
    expect(said(card)).toMatch(/^Step 2 would revert The price moved.* new quote\.$/)
    expect(notes(card)[0].raw).toContain(reason)
  })

  test.each([
    ['Too little received', /price moved/],
    [error('V3TooLittleReceived()'), /price moved/],
    [error('V4TooMuchRequested(uint256,uint256)', 1n, 2n), /price moved/],
    ['UniswapV2Router: EXPIRED', /deadline/],
    [error('TransactionDeadlinePassed()'), /deadline/],
    ['ERC20: transfer amount exceeds balance', /holds too little/],
    [error('ERC20InsufficientBalance(address,uint256,uint256)', me, 1n, 2n), /holds too little/],
    [error('ERC20InsufficientAllowance(address,uint256,uint256)', me, 1n, 2n), /not been approved/],
    ['TransferHelper: TRANSFER_FROM_FAILED', /could not be moved/],
    [error('EnforcedPause()'), /paused/],
    [error('Panic(uint256)', 17n), /out of range/],
  ])('%j', (given, words) => {
    const { reason, cause } = given.reason ? given : error('Error(string)', given)
    expect(revertWords[cause]).toMatch(words)
    // An older log holds the text alone.
    expect(causeNamedIn(reason)).toBe(cause)
  })

  test('one that we do not know gets no guess', () => {
    expect(error('Mystery()').cause).toBeUndefined()
  })
})

describe('the commit gate', () => {
  const ready = cardOf(batch, { simulation: plan })
  const gate = (card, rest = {}) =>
    commitGate(card, {
      signer: { kind: 'wallet', address: me },
      risks: reviewOf(card).risks,
      ...rest,
    })

  test('opens only after a simulation, for a wallet that can sign', () => {
    expect(gate(ready).refusal).toBeUndefined()
    expect(gate(cardOf(batch)).refusal).toMatch(/Simulate first/)
    expect(gate(ready, { signer: { kind: 'watch-only' } }).refusal).toMatch(/cannot sign/)
    expect(gate(ready, { signer: { kind: 'sandbox', address: me, chainId: 5 } }).refusal).toMatch(
      /only for the sandbox/,
    )
  })

  test("nobody is told to switch to a stranger's account", () => {
    const signer = { kind: 'wallet', address: stranger }
    expect(gate(ready, { signer }).refusal).toMatch(/^Switch your wallet/)
    expect(gate(ready, { signer, watched: me }).refusal).toMatch(
      /^This was made .* ask the App again/,
    )
  })

  test('a tick holds for those risks of those bytes alone', () => {
    const risky = (spender) => cardOf([approve(maxUint256, spender)], { simulation: simulated(1) })
    const { refusal, subject: ticked } = gate(risky(router))
    expect(refusal).toMatch(/Tick the box/)
    expect(gate(risky(router), { ticked }).refusal).toBeUndefined()
    expect(gate(risky(mystery), { ticked }).refusal).toMatch(/Tick the box/)
  })

  test('the service fee passes the same gate', () => {
    const backend = { fee: { recipient: stranger, amount: 5n }, isFeePayable: true }
    const { fee } = cardOf([swap()], {
      simulation: simulated(1, { backend }),
      progress: [landed('a')],
    })
    expect(gate(fee).refusal).toBeUndefined()
    expect(gate(fee, { signer: { kind: 'none' } }).refusal).toMatch(/Choose a wallet/)
  })

  test.each([
    [cardOf([{ kind: 'unsupported', reason: 'It is a Solana request.', raw: '' }]), 'Solana'],
    [cardOf([swap(), { ...swap(), chainId: 2 }]), 'different accounts or chains'],
    [barred(ready, 'The sign-in has ended.'), 'sign-in has ended'],
  ])('what cannot be signed here is Blocked, with the reason (case %#)', (card, reason) => {
    expect(card.state).toBe('Blocked')
    expect(said(card)).toContain(reason)
    expect(gate(card).refusal).toContain(reason)
  })

  test('an ended sign-in leaves a finished card as it is', () => {
    expect(barred(cardOf([swap()], { progress: [landed('a')] }), 'Ended.').state).toBe('Confirmed')
  })
})
