import { expect, test } from 'vitest'
import { cardsOf, isLive } from '../../thread/cards.ts'
import { createAgentApi } from './agent-api.ts'
import { actionSchema, readAction } from './read-action.ts'

test.each([
  [null, undefined, 'open'],
  [4_000_000_000, '2099-01-01T00:00:00Z', 'open'],
  [1_000_000_000, undefined, 'expired'],
  [null, '1000000000', 'expired'],
  [null, '2001-01-01T00:00:00Z', 'expired'],
])('an Action that ends at %s, whose request ends at %s, is %s', (expires_at, expiresAt, state) => {
  const request = { type: 'sign', expiresAt }
  const action = actionSchema.parse({
    id: 'act_1',
    revision: 1,
    state: 'pending',
    expires_at,
    request,
  })
  expect(readAction(action)[0].state).toBe(state)
})

test.each(['failed', 'rejected', 'expired'])(
  'a leg that another browser sent is Unknown, not lost, once its Action is %s',
  (state) => {
    const account = `0x${'11'.repeat(20)}`
    const hash = `0x${'ab'.repeat(32)}`
    const transfer = { chain_id: 1, from: account, to: account, value: '1', data: '0x' }
    const legs = [
      { id: 'leg_1', status: 'submitted', transactionId: hash },
      { id: 'leg_2', status: 'rejected' },
    ]
    const steps = readAction(
      actionSchema.parse({
        id: 'act_1',
        revision: 2,
        state,
        request: { type: 'execute_evm', transactions: [transfer, transfer] },
        result: { status: 'submitted', legs },
      }),
    )
    const [card] = cardsOf({
      steps: new Map(steps.map((step) => [step.id, step])),
      staged: new Map(),
      simulations: new Map(),
      outcomes: new Map(),
    })
    expect(card).toMatchObject({
      state: 'Unknown',
      steps: [{ status: 'Unknown', hash }, { status: 'Rejected' }],
    })
    expect(isLive(card)).toBe(false)
  },
)

const typed_data = {
  domain: { chainId: 10 },
  types: { Note: [{ name: 'text', type: 'string' }] },
  primaryType: 'Note',
  message: { text: 'Hi' },
}

test.each([
  [
    { kind: 'evm_personal', message: 'Hi' },
    { kind: 'personal', chainId: 8453 },
  ],
  [
    { kind: 'evm_typed_data', typed_data },
    { kind: 'typed-data', chainId: 10 },
  ],
])('a sign Action with no chain can be signed, also after a reload: %#', async (wire, expected) => {
  const signer = `0x${'11'.repeat(20)}`
  const request = { type: 'sign', executionKind: 'message', signer, payloads: [wire] }
  const envelope = { event_id: 'e1', sequence: 1, turn_id: 't1', occurred_at: 1 }
  const events = [{ ...envelope, type: 'action', id: 'a', revision: 1, state: 'pending', request }]
  const fetch = async () => Response.json({ session_id: 'id', cursor: '1', events })
  const open = () =>
    createAgentApi({ url: 'http://127.0.0.1', fetch }).session('id', { token: () => 't' })
  const session = open()
  const input = { text: 'Sign', app: {}, wallet: { address: signer, chainId: 8453 } }
  const [{ step }] = (await session.startTurn(session.prepareTurn(input))).events
  expect(step.payload).toMatchObject(expected)
  expect((await open().readStep(step)).payload).toEqual(step.payload)
})
