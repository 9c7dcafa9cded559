import { type Address, parseEther } from 'viem'
import { eth, usdc } from '../../chain/assets.ts'
import { contracts } from '../../chain/contracts.ts'
import { denylistedAddress } from '../../chain/review-calls.ts'
import type { Proposal, Sabotage } from '../../engine/batch.ts'
import type { Host } from '../../engine/host.ts'
import { approval, transfer } from '../kit/proposals.ts'
import { connectWallet, stageAfresh } from '../kit/staging.ts'
import type { Fault } from './fault.ts'

const payee = '0x2222222222222222222222222222222222222222'
const smallPayment = (to: Address = payee) => [transfer(eth, parseEther('0.01'), to)]

/** Asks for the wallet whatever the dry run says, as a careless App would. */
function insist(
  answer: string,
  propose: (host: Host, wallet: Address) => Proposal[] | Promise<Proposal[]>,
  sabotage?: Sabotage,
) {
  return async (host: Host) => {
    const { wallet } = host
    if (!wallet) return connectWallet
    await stageAfresh(host, wallet, await propose(host, wallet))
    await host.commit(await host.simulate(wallet), sabotage)
    return answer
  }
}

export const walletFaults: Fault[] = [
  {
    starter: 'Stage a batch that reverts',
    words: /\brevert/i,
    act: insist(
      'The second step moves more USDC than you hold, so it reverts. I asked for your wallet anyway.',
      async ({ chain }, wallet) => [
        ...approval(usdc, 1_000_000n, contracts.router, 'the Uniswap router'),
        transfer(usdc, (await chain.balanceOf(wallet, usdc)) + 1_000_000_000_000n, payee),
      ],
    ),
  },
  {
    starter: 'Fail a guard',
    words: /\bguard/i,
    act: insist(
      'This transfer would succeed, but its recipient is on the denylist, so a guard forbids it.',
      () => smallPayment(denylistedAddress),
    ),
  },
  {
    starter: 'Cause a mismatch',
    words: /\bmismatch/i,
    act: insist(
      'Sign this one as usual. It will be mined, and the backend will claim that it is a different transaction.',
      () => smallPayment(),
      'expect-another-call',
    ),
  },
  {
    starter: 'Change the recipient after review',
    words: /\b(after review|tamper)/i,
    act: insist(
      'When you go to sign, the backend will hand over another recipient than the one you reviewed. Your wallet should never open.',
      () => smallPayment(),
      'hand-out-another-call',
    ),
  },
  {
    starter: 'Let a wallet request expire',
    words: /\b(request expire|expired? (\w+ )*(request|commit))/i,
    act: insist('This request expires in three seconds.', () => smallPayment(), 'expire-soon'),
  },
  {
    starter: 'Refuse an unbound wallet',
    words: /unbound/i,
    async act(host) {
      if (!host.wallet) return connectWallet
      await stageAfresh(host, host.wallet, smallPayment())
      const args = { tx_ids: host.staged().map(({ id }) => id) }
      await host.tool({ name: 'evm_commit_txs', label: 'Ask the wallet to sign', args }, () => ({
        error: { type: 'signing_unbound_wallet' },
      }))
      return 'The backend refused with `signing_unbound_wallet`, so the transfer is still staged. On a hosted backend, signing in with the wallet may cure this. Here, say **go ahead**.'
    },
  },
]
