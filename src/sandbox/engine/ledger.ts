import type { Chain } from '../chain/chain.ts'
import { createFaucet } from '../chain/faucet.ts'
import { Settlement } from './settlement.ts'

export type Ledger = ReturnType<typeof createLedger>

/** A chain, with all that the sandbox remembers of it. */
export function createLedger(chain: Chain) {
  return { chain, faucet: createFaucet(chain), settlement: new Settlement(chain) }
}
