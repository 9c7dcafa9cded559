import type { Address } from 'viem'
import type { Proposal, Sabotage } from '../../engine/batch-request.ts'
import type { Host } from '../../engine/host.ts'
import { connectWallet, stageAfresh } from '../kit/staging.ts'

export const payee = '0x2222222222222222222222222222222222222222'

export function withWallet(act: (host: Host, wallet: Address) => Promise<string>) {
  return async (host: Host) => (host.wallet ? act(host, host.wallet) : connectWallet)
}

/** Asks for the wallet whatever the dry run says, as a careless App would. */
export function insist(
  answer: string,
  propose: (host: Host, wallet: Address) => Proposal[] | Promise<Proposal[]>,
  sabotage?: Sabotage,
) {
  return withWallet(async (host, wallet) => {
    await stageAfresh(host, wallet, await propose(host, wallet))
    await host.commit(await host.simulate(wallet), { sabotage })
    return answer
  })
}
