import { getCode } from 'viem/actions'
import { setTokenBalance } from '../evm/local-tokens.ts'
import type { JourneyChain } from './journey-chain.ts'
import type { Journey } from './journey-schema.ts'

/** Funds a journey's wallets, and sets its `x_tokens`. Resolves to a sentence for each token that was left out. */
export async function fundSeed(chain: JourneyChain, { wallet_seed: seed, turns }: Journey) {
  const { client, isFork } = chain
  const tokens = seed?.x_tokens ?? []
  // A plain sandbox funds a wallet when an App acts for it, which would add to a balance set here.
  if (!isFork && tokens.length === 0) return []
  const named = [seed?.address, ...turns.map((turn) => turn.x_wallet?.address)]
  const wallets = [...new Set(named)].filter((address) => address !== undefined)
  for (const address of wallets) await chain.fund(address)

  const leftOut = new Set<string>()
  for (const { token, amount, account: holder } of tokens) {
    // What is staged can still be judged on a chain that lacks the real one's contracts.
    if (!isFork && !(await getCode(client, { address: token }))) {
      leftOut.add(
        `x_tokens names ${token}, which is no contract on this chain. A real token needs --fork-url.`,
      )
      continue
    }
    for (const account of holder ? [holder] : wallets) {
      await setTokenBalance(client, { token, account }, amount)
    }
  }
  // A balance before a transaction is read from the block before it, which must hold these.
  await client.request({ method: 'evm_mine' } as never)
  return [...leftOut]
}
