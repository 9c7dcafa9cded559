import type { Hash } from 'viem'
import type { ChainReader, ChainTransaction, MinedTransaction } from '../evm/chain-reader.ts'
import type { Mined } from '../thread/mined.ts'
import type { Progress, RecordStep, StepState } from '../thread/outcome.ts'
import { type Batch, type Call, isSameCall, payloadDifferences } from '../thread/request.ts'
import { isRefused, isUnchecked, sentHashOf } from './commit-record.ts'

/** How long the chain may not know a hash before we say so. */
const unseenAfterMs = 30_000
/** How many of the account's later transactions are searched for one whose nonce we never saw. */
const searchedNonces = 16

export interface Search {
  chain: ChainReader
  /** The calls that one transaction was to carry. */
  batch: Batch
  progress: Progress
  /** The account's other steps in the journal. It is read only once there is something to claim. */
  others(): Promise<RecordStep[]>
  now: number
}

/** How other steps with the very same call stand, such as a payment that was asked for again. */
async function twinsOf({ batch, others }: Search): Promise<(Progress & { calls: Call[] })[]> {
  const steps = await others()
  const callsOf = ({ request: { payload } }: RecordStep) =>
    payload.kind === 'call' ? [payload] : []
  const promptOf = (twin: RecordStep) =>
    twin.progress.atomic
      ? steps.filter(({ progress }) => progress.attemptKey === twin.progress.attemptKey)
      : [twin]
  return steps
    .filter((step) =>
      callsOf(step).some((own) => batch.calls.some((call) => isSameCall(call, own))),
    )
    .map((twin) => ({ ...twin.progress, calls: promptOf(twin).flatMap(callsOf) }))
}

/** A twin whose wallet has yet to name its transaction. */
function isUnnamed({ state, hash, unseen }: Progress): boolean {
  return state === 'prompting' || (state === 'pending' && !hash && !unseen)
}

/** Only a transaction of the account's own has a nonce that says anything. */
export function adopt({ batch }: Search, sent: ChainTransaction): Progress {
  const edited = !batch.calls.some((call) => isSameCall(call, sent))
  const own = sent.from === batch.from && { nonce: sent.nonce, nonceSeen: true, edited }
  const found = { hash: sent.hash, unseen: false, awaitsOwners: false, detail: undefined }
  return { state: 'pending', ...found, nonceSeen: false, nonceSpent: false, ...own }
}

/** How likely a step with no transaction of its own is to have sent one. Zero if it cannot have. */
function likelihoodOf(progress: Progress): number {
  const { state, nonceSeen } = progress
  if (state === 'unknown' || (state === 'pending' && !nonceSeen) || isUnchecked(progress)) return 3
  if (state === 'dismissed' || state === 'disowned') return 2
  return isRefused(progress) ? 1 : 0
}

function isLikelier(twin: Progress, own: Progress): boolean {
  const [theirs, ours] = [likelihoodOf(twin), likelihoodOf(own)]
  // Of two refusals, the earlier one's transaction has had longer to show.
  if (theirs === 1 && ours === 1) return (twin.since ?? 0) > (own.since ?? 0)
  return ours > 0 && theirs > ours
}

/** Whether a transaction is, or may turn out to be, another step's. */
export async function belongsToTwin(search: Search, sent: ChainTransaction): Promise<boolean> {
  const { progress, batch } = search
  const isOwn = sent.from === batch.from
  const twins = await twinsOf(search)
  const isTheirs = (twin: Progress) =>
    (twin.hash === sent.hash && twin.state !== 'replaced') ||
    isUnnamed(twin) ||
    (twin.state === 'pending' && twin.nonceSeen && isOwn && twin.nonce === sent.nonce)
  if (twins.some(isTheirs)) return true
  // It is left only to a twin that can take it, or else neither would.
  for (const { calls, nonce = 0, block = 0 } of twins.filter((twin) =>
    isLikelier(twin, progress),
  )) {
    if (isOwn && nonce > sent.nonce) continue
    const found = await carries({ ...search, batch: { ...batch, calls } }, sent.hash)
    if (!found || (found.isMatch && (isOwn || found.sent.block > block))) return true
  }
  return false
}

/** Whether a mined transaction holds the calls, or nothing while its receipt cannot be read. */
export async function carries({ chain, batch }: Search, hash: Hash) {
  const sent = await chain.mined(hash)
  return sent && { sent, isMatch: (await chain.judge(batch, sent)).isMatch }
}

/** Candidates are held against one reading of the journal, so that the earliest free one is taken. */
function withOneReading(search: Search): Search {
  let reading: Promise<RecordStep[]> | undefined
  return { ...search, others: () => (reading ??= search.others()) }
}

async function findRelayed(fresh: Search): Promise<Progress | undefined> {
  const search = withOneReading(fresh)
  const { chain, batch, progress } = search
  // Many RPCs limit or refuse a search of logs. The hash can still be entered by hand.
  for (const hash of await chain.relayedSince(batch.from, progress.block ?? 0).catch(() => [])) {
    const found = await carries(search, hash)
    if (found?.isMatch && !(await belongsToTwin(search, found.sent)))
      return adopt(search, found.sent)
  }
  return undefined
}

/** Looks for calls whose transaction the wallet has not named, and notes how far it has looked. */
async function findUnnamed(fresh: Search): Promise<Progress | undefined> {
  const search = withOneReading(fresh)
  const { chain, batch, progress, others } = search
  const { state, nonce: first = 0, block = 0 } = progress
  const start = progress.searchedTo ?? first
  const end = Math.min(await chain.minedNonce(batch.from), first + searchedNonces)
  let { nonceSpent } = progress
  let searchedTo = start
  for (let nonce = start; nonce < end; nonce++) {
    const hash = (await chain.minedAt(batch.from, nonce, block))?.hash
    const found = hash && (await carries(search, hash))
    if (!found) continue
    const { sent, isMatch } = found
    if (isMatch && !(await belongsToTwin(search, sent))) return adopt(search, sent)
    // A stray call to the same address may be this one, as edited in the wallet.
    const isAnother =
      (!isMatch && batch.calls.every(({ to }) => to !== sent.to)) ||
      (await others()).some((step) => sentHashOf(step) === hash)
    if (nonce === first && isAnother) nonceSpent = true
    if (nonce === searchedTo && (isAnother || !isMatch)) searchedTo++
  }
  const isFurther = searchedTo > start || nonceSpent !== progress.nonceSpent
  return (await findRelayed(fresh)) ?? (isFurther ? { state, searchedTo, nonceSpent } : undefined)
}

/** Whether each nonce that was taken while the prompt was open went to something else. */
async function isAccountedFor({ chain, batch, others }: Search, progress: Progress) {
  const { nonce: first = 0, nonceAfter = 0, searchedTo = first, nonceSpent } = progress
  if (nonceAfter <= first) return true
  const waiting = await Promise.all(
    (await others()).map(({ progress: { state, hash } }) =>
      state === 'pending' && hash ? chain.transaction(hash) : undefined,
    ),
  )
  const held = waiting.flatMap((sent) => (sent?.from === batch.from ? sent.nonce : []))
  for (let nonce = first; nonce < nonceAfter; nonce++) {
    const isAnother = nonce === first ? nonceSpent : nonce < searchedTo
    if (!isAnother && !held.includes(nonce)) return false
  }
  return true
}

/**
 * A wallet that loses its node's answer shows an error, and reports the closing of that as a
 * refusal. So a refusal stands only while the account has sent nothing that could be this.
 */
async function weighRefusal(search: Search, refused: StepState): Promise<Progress | undefined> {
  const { chain, batch, progress } = search
  if (isRefused(progress) && !isUnchecked(progress)) return findUnnamed(search)
  const nonceAfter = progress.nonceAfter ?? (await chain.position(batch.from)).nonce
  const hasJustMoved = isUnchecked(progress) && nonceAfter > (progress.nonce ?? 0)
  try {
    const found = await findUnnamed(search)
    if (found?.state === 'pending') return found
    const isUnsent = await isAccountedFor(search, { ...progress, ...found, nonceAfter })
    const state = isUnsent ? refused : 'unknown'
    return isUnsent || isUnchecked(progress) ? { ...found, nonceAfter, state } : found
  } catch (error) {
    if (!hasJustMoved) throw error
    return { state: 'unknown', nonceAfter }
  }
}

async function findReplacement(search: Search): Promise<Progress | undefined> {
  const { chain, batch, progress } = search
  const { nonce = 0, block = 0 } = progress
  if ((await chain.minedNonce(batch.from)) <= nonce) return undefined
  const hash = (await chain.minedAt(batch.from, nonce, block))?.hash
  // Our own may have been mined since its receipt was asked for.
  const found = hash && hash !== progress.hash && (await carries(search, hash))
  if (!found) return undefined
  const { sent, isMatch } = found
  const isCancel = sent.to === batch.from && sent.value === 0n && sent.data === '0x'
  if (isMatch || (progress.edited && batch.calls.some(({ to }) => to === sent.to) && !isCancel)) {
    // A speed-up, unless ours was dropped and a later request for the same call took its nonce.
    const twins = await twinsOf(search)
    if (twins.some(isUnnamed)) return undefined
    const isTaken = twins.some((twin) => twin.hash === hash && twin.state !== 'replaced')
    if (!isTaken) return adopt(search, sent)
  }
  if (!isCancel) return { state: 'replaced', hash, unseen: false }
  const mined: Mined = { block: sent.block, via: 'direct', fee: sent.fee, changes: [], grants: [] }
  return { state: 'cancelled', hash, unseen: false, mined }
}

async function settle(search: Search, sent: MinedTransaction): Promise<Progress> {
  const { chain, batch } = search
  const { verdict, detail, mined } = await chain.judge(batch, sent)
  // A dropped call that is signed again at the same fees has the same hash, and lands once.
  const twins = await twinsOf(search)
  if (
    twins.some(({ state, hash }) => ['confirmed', 'reverted'].includes(state) && hash === sent.hash)
  ) {
    const detail = 'Its hash has already been counted for another request that does the same.'
    return { state: 'unknown', hash: undefined, nonceSeen: false, unseen: false, detail }
  }
  const state = verdict === 'unproven' ? 'unestablished' : verdict
  const settled: Progress = { state, detail, mined, unseen: false, awaitsOwners: false }
  const [call, another] = batch.calls
  if (state !== 'mismatched' || mined.via !== 'direct' || !call || another) return settled
  const reviewed = { kind: 'call', chainId: batch.chainId, from: batch.from, ...call } as const
  const { to, value, data } = sent
  return { ...settled, differences: payloadDifferences(reviewed, { ...reviewed, to, value, data }) }
}

/** Asks the chain about calls that are pending or in doubt, and returns their next move, if any. */
export async function followCalls(search: Search): Promise<Progress | undefined> {
  const { chain, batch, progress, now } = search
  // Once a transaction has been taken for it, the wallet's word counts no more.
  const isDisputed = progress.state === 'unknown' && !progress.traced
  if (progress.refused && (isRefused(progress) || isDisputed))
    return weighRefusal(search, progress.refused)
  if (progress.hash) {
    const mined = await chain.mined(progress.hash)
    if (mined) return settle(search, mined)
    const sent = await chain.transaction(progress.hash)
    if (sent && (progress.unseen || (sent.from === batch.from && !progress.nonceSeen)))
      return adopt(search, sent)
    if (sent && !progress.nonceSeen) return undefined
    if (sent) return findReplacement(search)
  }

  // Without the true nonce, another transaction of the account proves nothing about ours.
  const moved = await (progress.nonceSeen ? findReplacement(search) : findUnnamed(search))
  if (moved || progress.state !== 'pending' || progress.unseen) return moved
  if (now - (progress.since ?? now) < unseenAfterMs) return undefined
  // For a Safe, a wallet answers with the id of the proposal, which no chain will ever know.
  const awaitsOwners = !progress.bundleId && (await chain.isContract(batch.from))
  return { state: 'pending', unseen: true, awaitsOwners }
}
