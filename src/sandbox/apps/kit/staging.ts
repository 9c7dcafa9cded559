import type { Address } from 'viem'
import { blockingReason } from '../../chain/dry-run-calls.ts'
import type { Proposal } from '../../engine/batch-request.ts'
import type { Host } from '../../engine/host.ts'

export const connectWallet =
  'I need an account for that. **Connect a wallet** and ask again: the sandbox funds any address with test ETH and USDC.'

const reviewInWallet = 'Review it under **Transactions**. Nothing moves until you sign.'

/** Replaces whatever was staged before, so that a go-ahead covers only the latest request. */
export async function stageAfresh(host: Host, from: Address, proposals: Proposal[]) {
  await host.discard()
  for (const proposal of proposals) await host.stage(from, proposal)
}

/** Simulates what is staged. If it could not be signed, it is discarded and `refusal` says why. */
export async function rehearse(host: Host, from: Address) {
  const dryRun = await host.simulate(from)
  const reason = blockingReason(dryRun)
  if (!reason) return { dryRun, refusal: undefined }
  await host.discard()
  return { dryRun, refusal: `The dry run did not pass, so I discarded it.\n\n> ${reason}` }
}

/** Simulates what is staged and asks for the wallet. Resolves to `answer`, or to why not. */
export async function askWallet(host: Host, from: Address, answer: string) {
  const { dryRun, refusal } = await rehearse(host, from)
  if (refusal) return refusal
  await host.commit(dryRun)
  return `${answer}\n\n${reviewInWallet}`
}
