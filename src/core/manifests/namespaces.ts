/** The namespaces whose tools the local host has. */
export const localNamespaces = ['evm-core', 'common', 'evm-reads', 'evm-sim'] as const

export const isLocalNamespace = (name: string) => localNamespaces.some((local) => local === name)

export const isSolana = (name: string) => /^svm|solana/.test(name)

/** Aomi's host has these. They need its accounts, indexes and scheduler, or Solana. */
export const lackingHostTool =
  /^(svm_\w+|sim_(open|apply|snapshot|revert|close)|brave_search|web_(search|fetch)|search_docs|get_contract|get_erc20_holdings|sync_chain|send_transaction_to_wallet|sign_tx_solana|schedule_cron|wake_on_condition)$/

export const privateNamespaces = ['database', 'forge']

const svmReads = 'svm_get_account_info svm_get_context svm_get_program svm_get_token_holdings'
const svmInstructions = 'svm_stage_ix svm_simulate_ix'
const svmTransactions = 'svm_stage_tx svm_simulate_tx'

/** The names that `aomi-build` 6.0.1 keeps for each public namespace. */
const reserved = new Map(
  Object.entries({
    'evm-core':
      'stage_tx simulate_batch commit_tx commit_message view_state run_tx get_contract get_account_info get_time_and_onchain_context sync_chain brave_search',
    'svm-core': `${svmReads} ${svmInstructions} ${svmTransactions} svm_commit_txs svm_sign_tx svm_sign_data`,
    'svm-reads': svmReads,
    'svm-ix-sign': svmInstructions,
    'svm-ix-broadcast': `${svmInstructions} svm_commit_ix`,
    'svm-tx-sign': `${svmTransactions} svm_sign_tx`,
    'svm-tx-broadcast': `${svmTransactions} svm_commit_tx`,
    'svm-sign-data': 'svm_sign_data',
  }).map(([namespace, tools]) => [namespace, tools.split(' ')]),
)

export const reserves = (namespace: string, tool: string) =>
  !!reserved.get(namespace)?.includes(tool)
