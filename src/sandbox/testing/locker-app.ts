import { encode, mystery, stranger } from '#core/evm/decode/testing/requests.ts'
import { lockSignature } from '#core/evm/descriptors/testing/locker.ts'
import { scriptedApp } from '../apps/kit/scripted-app.ts'
import { askWallet, stageAfresh } from '../apps/kit/staging.ts'
import { contracts } from '../chain/contracts.ts'

export const locker = mystery

/** Answers every prompt with a call that no decoder reads. */
export const lockerApp = scriptedApp({
  name: 'locker',
  label: 'Locker',
  summary: 'Locks tokens.',
  features: [],
  tools: [],
  starters: [],
  async reply(host) {
    const data = encode(lockSignature, contracts.usdc, 5_000_000n, stranger, 7n)
    const trace = { label: 'Lock 5 USDC', kind: 'contract_call', signature: '', args: [] }
    await stageAfresh(host, host.wallet, [{ to: locker, value: 0n, data, ...trace }])
    return askWallet(host, host.wallet, 'It is ready.')
  },
})
