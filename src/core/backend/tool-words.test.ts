import { expect, test } from 'vitest'
import { toolWords } from './tool-words.ts'

test.each([
  [{ name: 'evm_stage_tx', label: 'Approve 100 USDC', role: 'stage' }, 'Approve 100 USDC'],
  [{ name: 'evm_stage_tx', label: 'evm_stage_tx', role: 'stage' }, 'Prepare a transaction'],
  [{ name: 'wallet::commit_tx', label: 'commit_tx', role: 'commit' }, 'Ask the wallet to sign'],
  [{ name: 'acme::get_quote' }, 'Get quote'],
  [{ name: 'listVaults', label: 'listVaults' }, 'List vaults'],
  [{ label: 'build_swap', role: 'read', roleGuessed: true }, 'Build swap'],
  [{}, 'Use a tool'],
])('%o is presented as "%s"', (tool, words) => {
  expect(toolWords({ type: 'tool', key: 'k', status: 'done', ...tool })).toBe(words)
})
