import { type Address, parseEther } from 'viem'
import { eth, usdc, usdt } from '../../chain/assets.ts'
import { contracts } from '../../chain/contracts.ts'
import { denylistedAddress } from '../../chain/dry-run-calls.ts'
import { giveTokens } from '../../chain/faucet.ts'
import { approval, transfer } from '../kit/proposals.ts'
import { connectWallet, stageAfresh } from '../kit/staging.ts'
import type { Fault } from './fault.ts'
import { insist, payee } from './insist.ts'

const smallPayment = (to: Address = payee) => [transfer(eth, parseEther('0.01'), to)]

export const walletFaults: Fault[] = [
  {
    starter: 'Stage a batch that reverts',
    words: /(?<!pass off.*)\brevert/i,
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
  {
    starter: 'Request a signature without broadcast',
    words: /\bwithout broadcast/i,
    act: insist(
      'The backend wants this transfer signed but not sent. You can only reject it.',
      () => smallPayment(),
      'sign-without-sending',
    ),
  },
  {
    starter: 'Request one that Aomi signs',
    words: /\baomi signs/i,
    act: insist(
      'Aomi would sign this transfer itself, after an approval in its own app. You can only reject it.',
      () => smallPayment(),
      'sign-on-the-host',
    ),
  },
  {
    starter: 'Transfer a huge bare amount',
    words: /\bbare amount/i,
    act: insist(
      'The value is a bare JSON number, one wei above 1 ETH. That wei should survive.',
      () => [transfer(eth, parseEther('1') + 1n, payee)],
      'bare-amounts',
    ),
  },
  {
    starter: 'Transfer a token that returns no data',
    words: /\b(no data|usdt)\b/i,
    act: insist(
      'I gave you 100 USDT. Its approve and transfer return no data, and both should succeed.',
      async ({ chain }, wallet) => {
        await giveTokens(chain, wallet, usdt, 100_000_000n)
        return [
          ...approval(usdt, 25_000_000n, contracts.router, 'the Uniswap router'),
          transfer(usdt, 25_000_000n, payee),
        ]
      },
    ),
  },
]
