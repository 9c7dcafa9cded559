import { type Address, maxUint256, parseEther } from 'viem'
import { eth, usdc, weth } from '../../chain/assets.ts'
import { contracts } from '../../chain/contracts.ts'
import { type DryRun, dryRunCalls } from '../../chain/dry-run-calls.ts'
import type { Proposal, Sabotage } from '../../engine/batch-request.ts'
import type { Host } from '../../engine/host.ts'
import { approval, transfer } from '../kit/proposals.ts'
import { stageAfresh } from '../kit/staging.ts'
import { getQuote, swapCall } from '../swap-app.ts'
import type { Fault } from './fault.ts'
import { payee, withWallet } from './insist.ts'

type Forgery = { calls: Proposal[]; dryRun: DryRun }

const approveRouter = (amount: bigint) =>
  approval(usdc, amount, contracts.router, 'the Uniswap router')

/** Asks for the wallet under a dry run that is not true of the calls. */
function mislead(
  answer: string,
  forge: (host: Host, wallet: Address) => Promise<Forgery>,
  sabotage?: Sabotage,
) {
  return withWallet(async (host, wallet) => {
    const { calls, dryRun } = await forge(host, wallet)
    await stageAfresh(host, wallet, calls)
    await host.commit(await host.simulate(wallet, { forged: dryRun }), { sabotage })
    return answer
  })
}

export const forgeryFaults: Fault[] = [
  {
    starter: 'Disguise an unlimited approval',
    words: /\bdisguise/i,
    act: mislead(
      'My label and the review both say 5 USDC. The calldata has no limit.',
      async ({ chain }, wallet) => ({
        calls: approveRouter(maxUint256).map((call) => ({
          ...call,
          label: 'Approve 5 USDC for the Uniswap router',
        })),
        dryRun: await dryRunCalls(chain, wallet, approveRouter(5_000_000n)),
      }),
    ),
  },
  {
    starter: 'Divert a swap to someone else',
    words: /\bdivert/i,
    act: mislead(
      'The review says that you receive the WETH. The calldata pays it to someone else.',
      async (host, wallet) => {
        const quote = await getQuote(host, { amount: 100_000_000n, input: usdc, output: weth })
        const deadline = (await host.chain.now()) + 1200n
        const paying = (to: Address) => [
          ...approveRouter(quote.amount),
          swapCall(quote, to, deadline),
        ]
        const dryRun = await dryRunCalls(host.chain, wallet, paying(wallet))
        return { calls: paying(payee), dryRun }
      },
    ),
  },
  {
    starter: 'Pass off a reverting call',
    words: /\bpass off/i,
    act: mislead(
      'The backend says that this transfer passes. On the chain it reverts.',
      async ({ chain }, wallet) => {
        const amount = (await chain.balanceOf(wallet, usdc)) + 1_000_000_000_000n
        const decoy = await dryRunCalls(chain, wallet, [transfer(usdc, 0n, payee)])
        const executions = decoy.simulation.executions.map((each) => ({ ...each, logs: [] }))
        return {
          calls: [transfer(usdc, amount, payee)],
          dryRun: {
            ...decoy,
            simulation: { ...decoy.simulation, executions },
            changes: [{ step: 1, asset: usdc, amount: -amount }],
          },
        }
      },
      'repeat-the-review',
    ),
  },
  {
    starter: 'Pass on a made-up balance',
    words: /\bmade.up/i,
    act: mislead(
      'This is more ETH than you hold. It passes only because the backend made up your balance.',
      async ({ chain }, wallet) => {
        const amount = (await chain.balanceOf(wallet, eth)) + parseEther('900')
        const calls = [transfer(eth, amount, payee)]
        return {
          calls,
          dryRun: await dryRunCalls(chain, wallet, calls, { assumedBalance: 2n * amount }),
        }
      },
      'repeat-the-review',
    ),
  },
]
