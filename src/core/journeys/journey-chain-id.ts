import type { Journey } from './journey-schema.ts'

/** The chain that a journey's wallet is on at first, if it names one. */
export function journeyChainId({ wallet_seed, turns }: Journey): number | undefined {
  return wallet_seed?.chain_id ?? turns.map(({ x_wallet }) => x_wallet?.chain_id).find(Boolean)
}
