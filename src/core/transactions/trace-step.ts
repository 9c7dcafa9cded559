import type { Hash } from 'viem'
import type { ChainReader, ChainTransaction } from './chain-reader.ts'
import type { Progress } from './commit-record.ts'
import { type CallPayload, isSameCall, payloadDifferences } from './request.ts'

/** How long the chain may not know a hash before we say so. */
export const unseenAfterMs = 30_000
/** How many of the account's later transactions are searched for one whose nonce we never saw. */
const searchedNonces = 16

interface Search {
  chain: ChainReader
  call: CallPayload
  progress: Progress
  /** Whether another step accounts for a hash, as an identical payment made later would. */
  isTaken(hash: Hash): Promise<boolean>
  now: number
}

export function adopt({ hash, nonce }: ChainTransaction): Progress {
  return { state: 'pending', hash, nonce, nonceSeen: true, unseen: false }
}

async function findSameCall({ chain, call, progress, isTaken }: Search) {
  const { nonce: first = 0, block = 0 } = progress
  const end = Math.min(await chain.minedNonce(call.from), first + searchedNonces)
  for (let nonce = first; nonce < end; nonce++) {
    const mined = await chain.minedAt(call.from, nonce, block)
    if (mined && isSameCall(mined, call) && !(await isTaken(mined.hash))) return adopt(mined)
  }
  return undefined
}

async function findReplacement({ chain, call, progress }: Search): Promise<Progress | undefined> {
  const { nonce = 0, block = 0 } = progress
  if ((await chain.minedNonce(call.from)) <= nonce) return undefined
  const mined = await chain.minedAt(call.from, nonce, block)
  // Our own may have been mined since its receipt was asked for.
  if (!mined || mined.hash === progress.hash) return undefined
  if (isSameCall(mined, call)) return adopt(mined)
  const isCancel = mined.to === call.from && mined.value === 0n && mined.data === '0x'
  return { state: isCancel ? 'cancelled' : 'replaced', hash: mined.hash, unseen: false }
}

/** Asks the chain about a pending or unknown step, and returns its next move if it has one. */
export async function traceStep(search: Search): Promise<Progress | undefined> {
  const { chain, call, progress, now } = search
  if (!progress.hash) return findSameCall(search)

  const [sent, receipt] = await Promise.all([
    chain.transaction(progress.hash),
    chain.receipt(progress.hash),
  ])
  if (sent && receipt) {
    const { from, to, value, data } = sent
    const differences = payloadDifferences(call, { ...call, from, to, value, data })
    if (differences.length > 0) return { state: 'mismatched', differences, unseen: false }
    return { state: receipt === 'success' ? 'confirmed' : 'reverted', unseen: false }
  }
  if (sent?.from === call.from && (!progress.nonceSeen || progress.unseen)) return adopt(sent)

  // Without the true nonce, another transaction of the account proves nothing about ours.
  const moved = await (progress.nonceSeen ? findReplacement(search) : findSameCall(search))
  if (moved) return moved
  const isOverdue = !sent && !progress.unseen && now - (progress.since ?? now) >= unseenAfterMs
  return isOverdue ? { state: 'pending', unseen: true } : undefined
}
