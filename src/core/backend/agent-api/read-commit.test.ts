import { expect, test } from 'vitest'
import { commit, payee, review, secondOfTwo, transaction } from '../testing/wire.ts'
import { commitViewSchema, readCommit } from './read-commit.ts'

const read = (fields) => readCommit(commitViewSchema.parse(commit(fields)))
const reviewed = (fields) => read({ review: review([transaction('7')], fields) }).review
const legs = ['1', '2'].map((value) => ({ transactions: [transaction(value)] }))

test.each([
  ['the whole batch', review([transaction('1'), transaction('2')]), 'batch'],
  ['only this member', review([transaction('2')]), 'step'],
  ['the members as legs', review([transaction('1')], { legs }), 'step'],
])('a member finds its own call in a review that lists %s', (_, review, covers) => {
  expect(read({ batch: secondOfTwo, review, action: null })).toMatchObject({
    requestId: 'batch',
    index: 1,
    count: 2,
    state: 'queued',
    label: 'Send 2',
    payload: { kind: 'call', value: 2n },
    review: { covers },
  })
})

test.each([
  ['passed', 'failed', 'failed', "The backend's simulation failed."],
  ['failed', 'passed', 'passed', "The backend's simulation failed."],
  ['passed', 'passed', 'passed', undefined],
])('a request that %s and a leg that %s', (ofRequest, ofLeg, status, blockedBy) => {
  const paying = (amount, status) => ({ status, balanceChanges: [{ asset: 'native', amount }] })
  const partial = review([transaction('1')], {
    simulation: paying('1', ofRequest),
    legs: [legs[0], { ...legs[1], simulation: paying('2', ofLeg) }],
  })
  expect(read({ batch: secondOfTwo, review: partial }).review).toMatchObject({
    status,
    blockedBy,
    balanceChanges: [{ amount: 2n }],
  })
})

test('with no review a member stands alone, and cannot be signed until it shows its call', () => {
  const unreviewed = { batch: secondOfTwo, review: null }
  expect(read(unreviewed)).toMatchObject({
    requestId: 'c1',
    count: 1,
    state: 'open',
    payload: { value: 7n },
  })
  expect(read({ ...unreviewed, action: null }).payload.kind).toBe('unsupported')
})

test.each(['0.5', '1e18', '-1', '', 1.5, 2 ** 53, `${2n ** 256n}`])(
  'the amount %j cannot be signed',
  (value) => {
    expect(read({ review: review([transaction(value)]) }).payload.reason).toContain(
      '"value" cannot be read exactly',
    )
  },
)

test.each([
  [{ chain_family: 'svm' }, 'Solana'],
  [{ broadcaster: 'hosted' }, 'itself'],
  [{ state: 'awaiting_approval' }, 'itself'],
  [{ state: 'withdrawn' }, 'does not know'],
  [{ signer: payee }, 'differs'],
  [{ chain_ref: '1' }, 'differs'],
  [{ supported_transports: undefined }, 'signed but not sent'],
])('a Commit with %j cannot be signed', (fields, reason) => {
  expect(read(fields).payload.reason).toContain(reason)
})

test('start_wallet_send is an offer to send from the browser', () => {
  const action = { kind: 'start_wallet_send' }
  expect(read({ supported_transports: undefined, action }).payload.kind).toBe('call')
})

test.each([
  [{ state: 'awaiting_broadcast', action: { kind: 'broadcast' } }, 'attempted'],
  [{ wallet_attempt: { state: 'awaiting_wallet' } }, 'attempted'],
  [{ wallet_attempt: { state: 'observing' } }, 'submitted'],
  [{ state: 'failed', wallet_attempt: { state: 'mismatched' } }, 'mismatched'],
])('a Commit with %j is no longer open', (fields, state) => {
  expect(read(fields).state).toBe(state)
})

const eligible = { eligibility: 'eligible' }
const guard = (status) => ({ guards: [{ name: 'limit', status }] })

test.each([
  [{ simulation: guard('warning') }, undefined],
  [{ simulation: guard('failed') }, 'The backend\'s guard "limit" failed.'],
  [{ simulation: guard('unavailable') }, 'The backend\'s guard "limit" could not run.'],
  [
    { simulation: { status: 'failed', warnings: ['Too poor'] } },
    "The backend's simulation failed: Too poor",
  ],
  [{ simulation: { status: 'unavailable' } }, "The backend's simulation could not run."],
  [
    {
      simulation: { status: 'failed' },
      transactionSafety: { authority: eligible, decision: eligible },
    },
    undefined,
  ],
  [
    {
      transactionSafety: {
        authority: eligible,
        decision: { eligibility: 'blocked', reasonCode: 'drain' },
      },
    },
    "The backend's safety check does not allow it (drain).",
  ],
  [
    { transactionSafety: { decision: eligible } },
    "The backend's safety check does not allow it (no decision).",
  ],
])('whether %j may open the wallet', (fields, blockedBy) => {
  expect(reviewed(fields).blockedBy).toBe(blockedBy)
})

test('amounts that cannot be read are owned up to, and hide no approval', () => {
  const balanceChanges = ['5', '0.5'].map((amount) => ({ asset: 'native', amount }))
  const approvals = ['lots', null, '0'].map((amount) => ({ asset: payee, spender: payee, amount }))
  expect(reviewed({ simulation: { balanceChanges, approvals } })).toMatchObject({
    balanceChanges: [{ amount: 5n }],
    approvals: [{ amount: undefined }, { amount: undefined }, { amount: 0n }],
    warnings: ["2 of the review's amounts could not be read."],
  })
})
