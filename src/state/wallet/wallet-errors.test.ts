import { expect, test } from 'vitest'
import { explainPrompt } from './wallet-errors.ts'

const internal = (message, rest) => ({ code: -32603, message, ...rest })

function readingOf(error) {
  try {
    explainPrompt(error)
  } catch (thrown) {
    if (thrown === error) return 'doubt'
    return thrown.code === 'wallet-declined' ? 'declined' : 'unsent'
  }
}

// biome-ignore format: a table reads best with one row to a line
test.each([
  ['declined', { code: 4001 }],
  ['declined', { code: 5000, message: 'No.' }],
  ['declined', { code: 5750 }],
  ['declined', { code: 'ACTION_REJECTED' }],
  ['declined', 'User canceled'],
  ['declined', internal('Internal error', { data: { originalError: { code: 4001 } } })],
  ['declined', new Error('Failed', { cause: { cause: { code: '4001' } } })],
  ['declined', internal('Ledger device: Condition of use not satisfied (0x6985)')],
  ['declined', internal('Ledger: User rejected the transaction')],
  ['declined', internal('Trezor', { data: { code: 'Failure_ActionCancelled' } })],
  ['declined', internal('Action cancelled by user')],
  ['unsent', { code: 4100, message: 'Unauthorized' }],
  ['unsent', { code: -32602, message: 'Invalid params' }],
  ['unsent', { code: -32002, message: 'A request is already pending' }],
  ['unsent', internal('Internal error', { data: { code: 3, message: 'STF' } })],
  ['unsent', internal('execution reverted: user rejected')],
  ['unsent', { code: -32000, message: 'insufficient funds for gas * price + value' }],
  ['unsent', internal('Ledger: Blind signing must be enabled')],
  ['unsent', internal('Ledger device: Locked device (0x5515)')],
  ['doubt', internal('Internal JSON-RPC error.')],
  ['doubt', { code: 4900, message: 'Disconnected' }],
  ['doubt', { code: -32602, message: 'already known' }],
  ['doubt', { code: -32000, message: 'nonce too low' }],
  ['doubt', internal('transaction execution reverted', { receipt: { status: 0 } })],
  ['doubt', new Error('Request expired. Please try again.')],
  ['doubt', undefined],
])('%s: %j', (reading, error) => {
  expect(readingOf(error)).toBe(reading)
})
