import { tool } from './tool.ts'

/** The tools that every App may call. Aomi lists them under the default App. */
export const hostTools = [
  tool('get_account_info', "Reads an account's ETH balance and nonce.", {
    address: ['string', 'The account.'],
    chain_id: ['integer', 'The chain to read.'],
  }),
  tool('get_erc20_balance', "Reads an account's balance of one token.", {
    address: ['string', 'The account.'],
    token: ['string', "The token's contract."],
    chain_id: ['integer', 'The chain to read.'],
  }),
  tool('evm_stage_tx', 'Stages a transaction without sending it.', {
    to: ['string', 'The recipient or contract.'],
    description: ['string', 'What it does, for the user.'],
    data: ['object', "The function's signature, its args and the raw calldata."],
    'value?': ['string', 'The ETH to send, in wei.'],
    'kind?': ['string', 'A word for the sort of transaction.'],
    'chain_id?': ['integer', 'The chain to send it on.'],
  }),
  tool('evm_discard_tx', 'Discards staged transactions.', {
    tx_ids: ['array', 'The ids of the staged transactions.'],
  }),
  tool('simulate_batch', 'Dry-runs staged transactions in order.', {
    transactions: ['array', 'An object with the id of each staged transaction.'],
  }),
  tool('evm_commit_txs', 'Asks the wallet to send staged transactions.', {
    tx_ids: ['array', 'The ids of the staged transactions, in order.'],
  }),
  tool('evm_commit_message', 'Asks the wallet to sign typed data or text.', {
    description: ['string', 'What it is for, for the user.'],
    'typed_data?': ['object', 'The EIP-712 data.'],
    'message?': ['string', 'The text, if there is no typed data.'],
  }),
  tool('svm_sign_data', 'Asks a Solana wallet to sign a message.', {
    description: ['string', 'What it is for, for the user.'],
    message_base64: ['string', 'The bytes to sign.'],
  }),
  tool('verify_signature', 'Recovers the signer of the message just signed.', {
    signature: ['string', 'The signature, in hex.'],
  }),
  tool('task', 'Hands work to a sub-agent.', {
    label: ['string', 'A short name for the work.'],
    app: ['string', 'The App whose tools the sub-agent gets.'],
    prompt: ['string', 'What the sub-agent is to do.'],
  }),
]
