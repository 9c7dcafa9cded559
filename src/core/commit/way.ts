import type { RequestStep } from '../thread/request.ts'
import type { Wallet } from './wallet.ts'

/** How a batch reaches the wallet: in one prompt, all or nothing, or with a prompt for each step. */
export type Way = 'atomic' | 'one-by-one'

/** Only a whole batch of calls from one account on one chain is bundled, and never a single call. */
export async function wayOf(steps: RequestStep[], wallet: Wallet): Promise<Way> {
  const [first] = steps
  const signer = first?.payload
  if (signer?.kind !== 'call' || steps.length < 2) return 'one-by-one'
  if (!first?.mayBundle || first.state !== 'open') return 'one-by-one'
  const isAlike = ({ payload }: RequestStep) =>
    payload.kind === 'call' && payload.chainId === signer.chainId && payload.from === signer.from
  return steps.every(isAlike) && (await wallet.bundles?.areSupported(signer))
    ? 'atomic'
    : 'one-by-one'
}
