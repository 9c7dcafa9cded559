import type { ChainReader, MinedTransaction } from '../chain-reader.ts'
import { type Batch, isSameCall } from '../request.ts'
import type { Mined } from './mined.ts'

export interface Judgement {
  /** `unproven`: it was mined, and nothing shows whether the calls ran. They may have paid. */
  verdict: 'confirmed' | 'reverted' | 'mismatched' | 'unproven'
  /** The reviewed calls were found in it, so it can be claimed without the wallet's word. */
  isMatch: boolean
  /** A sentence for the user and the App. A plain success or revert has none. */
  detail?: string | undefined
  mined: Mined
}

/** Says what became of the reviewed calls, all of which one transaction was to carry. */
export async function judgeMined(
  reviewed: Batch,
  sent: MinedTransaction,
  _chain: ChainReader,
): Promise<Judgement> {
  const effects = { block: sent.block, changes: [], grants: [] }
  if (sent.from !== reviewed.from) {
    const detail = 'Another account sent it, and nothing shows whether your call ran.'
    return { verdict: 'unproven', isMatch: false, detail, mined: { ...effects, route: 'unknown' } }
  }
  const mined = { ...effects, route: 'direct', fee: sent.fee } as const
  const isMatch = reviewed.calls.length === 1 && reviewed.calls.every((c) => isSameCall(c, sent))
  if (sent.status === 'reverted') return { verdict: 'reverted', isMatch, mined }
  if (isMatch) return { verdict: 'confirmed', isMatch, mined }
  return { verdict: 'mismatched', isMatch, detail: 'Your wallet sent a different call.', mined }
}
