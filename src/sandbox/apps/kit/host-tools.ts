import { tool } from '../../engine/tool.ts'
import { hostTools } from '../../host-tools/namespaces.ts'

/** The scripts call them by the names that Aomi's hosted traces show today. */
const todaysNames = [
  'get_account_info',
  'get_erc20_balance',
  'evm_stage_tx',
  'evm_discard_tx',
  'simulate_batch',
  'evm_commit_txs',
  'evm_commit_message',
]

/** The tools that every scripted App may call. Aomi lists them under the default App. */
export const scriptedHostTools = [
  ...todaysNames.flatMap((name) =>
    hostTools
      .filter(({ names }) => names.includes(name))
      .map(({ description, parameters }) => ({ name, description, parameters })),
  ),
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
