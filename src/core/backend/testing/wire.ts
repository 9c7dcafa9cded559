import { ThreadLog } from '../../thread/thread-log.ts'
import { readEvent } from '../agent-api/read-event.ts'

const signer = `0x${'1'.repeat(40)}`
export const payee = `0x${'2'.repeat(40)}`

export const state = (state, turn_id = 't1') => ({ type: 'turn_state_changed', state, turn_id })
export const message = (message_key, sender, fields = {}) => ({
  type: 'message',
  message_key,
  sender,
  content: message_key,
  ...fields,
})
export const toolCall = (tool_name, args, result, tool_call_id = tool_name) =>
  message(tool_call_id, 'agent', {
    tool_name,
    tool_call_id,
    tool_arguments: args,
    tool_result: ['Label', JSON.stringify(result)],
  })

/** Numbers wire events and reads them. They are in turn `t1` unless they say otherwise. */
export const eventsOf = (wire) =>
  wire.flatMap((event, index) => readEvent({ event_id: `e${index}`, turn_id: 't1', ...event }))

export function fold(events) {
  const log = new ThreadLog()
  log.apply([{ receivedAt: 0, events }])
  return log.thread
}

export const threadOf = (...wire) => fold(eventsOf(wire))

export const transaction = (value) => ({
  chain_id: 8453,
  from: signer,
  to: payee,
  data: '0x',
  value,
  label: `Send ${value}`,
})

export function review(transactions, { legs = [], simulation = {}, ...request } = {}) {
  return {
    digest: 'digest',
    legs,
    request: { transactions, simulation: { status: 'passed', ...simulation }, ...request },
  }
}

export const secondOfTwo = { batch_id: 'batch', index: 1, ordered_commit_ids: ['c0', 'c1'] }

export const commit = (fields = {}) => ({
  commit_id: 'c1',
  version: 1,
  stage_id: 'evm:1',
  chain_family: 'evm',
  chain_ref: '8453',
  signer,
  broadcaster: 'wallet',
  state: 'needs_signature',
  supported_transports: ['browser_send'],
  action: {
    kind: 'sign',
    payload: {
      kind: 'evm_transaction',
      chain_id: 8453,
      signer,
      transaction: { to: payee, value: '7', data: '0x' },
    },
  },
  review: review([transaction('7')]),
  batch: null,
  wallet_attempt: null,
  ...fields,
})
