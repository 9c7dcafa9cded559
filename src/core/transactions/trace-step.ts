import type { ChainReader, ChainTransaction } from './chain-reader.ts'
import type { Progress } from './commit-record.ts'
import { type CallPayload, isSameCall, payloadDifferences } from './request.ts'

/** How long the chain may not know a hash before we say so. */
const unseenAfterMs = 30_000
/** How many of the account's later transactions are searched for one whose nonce we never saw. */
const searchedNonces = 16

interface Search {
  chain: ChainReader
  call: CallPayload
  progress: Progress
  /** How other steps with the very same call stand, such as a payment that was asked for again. */
  twins(): Promise<Progress[]>
  now: number
}

export function adopt({ hash, nonce }: ChainTransaction): Progress {
  return { state: 'pending', hash, nonce, nonceSeen: true, unseen: false }
}

/** Whether a transaction is, or may turn out to be, another step's. */
export function belongsToTwin(sent: ChainTransaction, twins: Progress[]): boolean {
  return twins.some(
    ({ state, hash, nonce, nonceSeen }) =>
      hash === sent.hash ||
      state === 'prompting' ||
      (state === 'pending' && nonceSeen && nonce === sent.nonce),
  )
}

async function findSameCall({ chain, call, progress, twins }: Search) {
  const { nonce: first = 0, block = 0 } = progress
  const end = Math.min(await chain.minedNonce(call.from), first + searchedNonces)
  for (let nonce = first; nonce < end; nonce++) {
    const mined = await chain.minedAt(call.from, nonce, block)
    if (mined && isSameCall(mined, call) && !belongsToTwin(mined, await twins()))
      return adopt(mined)
  }
  return undefined
}

async function findReplacement(search: Search): Promise<Progress | undefined> {
  const { chain, call, progress } = search
  const { nonce = 0, block = 0 } = progress
  if ((await chain.minedNonce(call.from)) <= nonce) return undefined
  const mined = await chain.minedAt(call.from, nonce, block)
  // Our own may have been mined since its receipt was asked for.
  if (!mined || mined.hash === progress.hash) return undefined
  if (isSameCall(mined, call)) {
    // A speed-up, unless ours was dropped and a later request for the same call took its nonce.
    const twins = await search.twins()
    if (twins.some(({ state }) => state === 'prompting')) return undefined
    const isTaken = twins.some(({ state, hash }) => hash === mined.hash && state !== 'replaced')
    if (!isTaken) return adopt(mined)
  }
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
    // A dropped call that is signed again at the same fees has the same hash, and lands once.
    const twins = await search.twins()
    if (twins.some(({ state, hash }) => state === 'confirmed' && hash === sent.hash)) {
      const detail = 'Its hash has already been counted for another request that does the same.'
      return { state: 'unknown', hash: undefined, nonceSeen: false, unseen: false, detail }
    }
    return { state: receipt === 'success' ? 'confirmed' : 'reverted', unseen: false }
  }
  if (sent?.from === call.from && (!progress.nonceSeen || progress.unseen)) return adopt(sent)

  // Without the true nonce, another transaction of the account proves nothing about ours.
  const moved = await (progress.nonceSeen ? findReplacement(search) : findSameCall(search))
  if (moved) return moved
  const isOverdue = !sent && !progress.unseen && now - (progress.since ?? now) >= unseenAfterMs
  return isOverdue ? { state: 'pending', unseen: true } : undefined
}
