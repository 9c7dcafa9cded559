import type { ChainReader } from '../evm/chain-reader.ts'
import type { CommitRecord } from './commit-record.ts'

/** The record with the reason for its revert, which no receipt holds. Nothing, if none is found. */
export async function explainRevert(
  record: CommitRecord,
  chain: (chainId: number) => Promise<ChainReader>,
): Promise<CommitRecord | undefined> {
  const index = record.steps.findIndex(({ progress }) => progress.state === 'reverted')
  const step = record.steps[index]
  if (!step) return undefined
  const { payload } = step.request
  const { hash, atomic, revertReason: known } = step.progress
  if (known || !hash || payload.kind !== 'call') return undefined
  const reader = await chain(payload.chainId)
  // One call of a bundle may fail without the others, which would say nothing of the bundle.
  const revertReason = await reader.revertReason(hash, payload.from, atomic ? undefined : payload)
  if (!revertReason) return undefined
  const progress = { ...step.progress, revertReason }
  return { ...record, steps: record.steps.with(index, { ...step, progress }) }
}
