import { PlaygroundError } from '#core/base/errors.ts'
import { sleep } from '#core/base/sleep.ts'
import {
  areOtherChains,
  type CommitRecord,
  isInDoubt,
  isInFlight,
  isRefused,
  isUnfinished,
  type RequestOrigin,
} from '#core/commit/commit-record.ts'
import type { Authorisation } from '#core/commit/commit-run.ts'
import { Committer } from '#core/commit/committer.ts'
import { Journal } from '#core/commit/journal.ts'
import { unresolvedBeside, unresolvedCalls } from '#core/commit/unresolved-calls.ts'
import { type Way, wayOf } from '#core/commit/way.ts'
import type { Card } from '#core/thread/cards.ts'
import type { RequestStep } from '#core/thread/request.ts'
import type { WalletRequests } from '#core/thread/session.ts'
import type { Thread } from '#core/thread/thread.ts'
import type { Base } from '../base.ts'
import type { Connections } from '../connections/connections.ts'
import { isWithheld } from '../threads/imported-session.ts'
import type { Threads } from '../threads/threads.ts'
import type { Chains, Place } from '../wallet/chains.ts'
import type { Rpcs } from '../wallet/rpc.ts'
import type { PageWallet } from '../wallet/wallet.ts'
import { createChainInstances } from './chain-instances.ts'

const watchMs = 3000
/** A transaction that nobody has seen for this long is checked once a minute, and after a day not at all. */
const closeWatchMs = 60 * 60_000
const slowWatchMs = 24 * closeWatchMs
const slowRounds = 20
/** Nearly every refusal is true, and a send that was refused all the same is mined soon. */
const refusalWatchMs = 5 * 60_000

function isWorthWatching(record: CommitRecord, round: number): boolean {
  const { running, notice, steps, origin } = record
  if (running || notice === 'due' || (round === 0 && isUnfinished(record))) return true
  return steps.some((step) => {
    const { state, nonceSpent, since = 0 } = step.progress
    if (!isInDoubt(step) && !isRefused(step.progress)) return isInFlight(step)
    if (isWithheld(origin.sessionId) || (state === 'disowned' && nonceSpent)) return false
    const closeMs = isRefused(step.progress) ? refusalWatchMs : closeWatchMs
    return Date.now() - since < (round % slowRounds === 0 ? slowWatchMs : closeMs)
  })
}

type Parts = {
  connections: Connections
  threads: Threads
  chains: Chains
  rpcs: Rpcs
  wallet: PageWallet
}

/** Commits, and finishes what the journal holds, whichever tab began it and whatever is on screen. */
export function createCommits(
  { environment: { locks, signal }, storage }: Base,
  { connections, threads, chains, rpcs, wallet }: Parts,
) {
  const { database } = storage
  const records = () => [...storage.journal.getState().values()]
  const instances = createChainInstances()
  const isGone = ({ origin }: CommitRecord) =>
    areOtherChains(origin.chainInstance, instances.at(origin.rpcUrl))

  /** Goes through the thread's own session while it exists, since a request may consume its events. */
  function requestsOf(origin: RequestOrigin): WalletRequests {
    async function session() {
      const info = storage.threads.getState().get(origin.threadId)
      return info ? (await threads.of(info).open()).session : threads.sessionOf(origin)
    }
    return {
      readStep: async (step) => (await session()).readStep(step),
      openAttempt: async (...request) => (await session()).openAttempt(...request),
      report: async (outcome) => (await session()).report(outcome),
    }
  }

  const committer = new Committer({
    // A decision is made on what the disk holds, never on this tab's copy.
    journal: new Journal(
      {
        get: async (key) => (await database()).get('journal', key),
        all: async () => (await database()).getAll('journal'),
        async put(record) {
          // Only `strict` waits for the disk, and the record has to outlast a power cut.
          const write = (await database()).transaction('journal', 'readwrite', {
            durability: 'strict',
          })
          await Promise.all([write.store.put(record), write.done])
        },
      },
      (record) => storage.journal.share(record.key, record),
    ),
    session: requestsOf,
    async chain(chainId, origin) {
      const { chainInstance, rpcUrl } = origin
      if (chainInstance && areOtherChains(chainInstance, await instances.read(rpcUrl))) {
        throw new PlaygroundError('chain', 'The chain that this was for has been restarted.', {
          hint: 'Nothing of it is left, so asking again cannot pay twice.',
        })
      }
      // Its decoders are heavy. A commit reads the chain before it prompts, so they are there in time.
      const { createChainReader } = await import('#core/evm/chain-reader.ts')
      return createChainReader(rpcs.clientOfRecord(origin, chainId))
    },
    bundleStatus: async (id, origin) => wallet.signerFor(origin).bundles?.status(id),
    clock: { now: Date.now, sleep },
    withLock: (key, work, options) =>
      locks.request(
        `aomi-playground:commit:${key}`,
        { ifAvailable: !options?.wait },
        async (lock) => {
          if (lock) await work()
        },
      ),
  })

  function tokenFor({ origin: { backendUrl, ownerId } }: CommitRecord) {
    const { credentialOf, held } = connections.at(backendUrl)
    return credentialOf(ownerId).token() ?? held().accountToken
  }
  const tokens = new Map(records().map((record) => [record.key, tokenFor(record)]))
  connections.subscribe(() => {
    for (const record of records()) {
      const token = tokenFor(record)
      const isBack = token !== undefined && token !== tokens.get(record.key)
      tokens.set(record.key, token)
      if (record.notice === 'impossible' && isBack)
        committer.renotify(record.key).catch(() => undefined)
    }
  })

  async function watch() {
    for (let round = 0; !signal?.aborted; round++) {
      // None is awaited, so that a wallet or RPC that never answers holds up only its own record.
      // Whatever fails is tried again next round, and Check again shows the user why.
      for (const record of records()) {
        const isDone = round > 0 && isGone(record) && record.notice !== 'due'
        if (!isDone && isWorthWatching(record, round))
          committer.resume(record.key).catch(() => undefined)
      }
      await sleep(watchMs, signal)
    }
  }
  void watch()

  return {
    committer,
    instances,
    /** Learns whether the chain that a place reads is still the one that the journal knows. */
    async lookAtChain(place: Place, chainId: number) {
      const mayWarn = (record: CommitRecord) =>
        record.steps.some(({ progress }) => progress.misreported) ||
        unresolvedCalls(record).length > 0
      if (records().some((record) => record.origin.chainInstance && mayWarn(record)))
        await instances.read(rpcs.localUrl(place, chainId))
    },
    /** The calls of other cards, in any thread, that this card could pay a second time. */
    earlierCalls(place: Place & { sessionId?: string | undefined }, { turns }: Thread, card: Card) {
      const instance = instances.at(rpcs.localUrl(place, card.chainId ?? 0))
      const isOnChain = ({ origin }: CommitRecord) =>
        !!origin.fork === chains.isFork(place) && !areOtherChains(origin.chainInstance, instance)
      return unresolvedBeside(card, {
        ...{ sessionId: place.sessionId, turns, now: Date.now() },
        records: records().filter((record) => isOnChain(record) && !isGone(record)),
        titleOf: (threadId) => storage.threads.getState().get(threadId)?.title,
      })
    },
    /** Which way a click on Commit would send these steps. It never prompts, and answers soon. */
    wayOf: (origin: RequestOrigin, steps: RequestStep[]) => wayOf(steps, wallet.signerFor(origin)),
    async commit(
      origin: RequestOrigin,
      reviewed: RequestStep[],
      recheck: Authorisation['recheck'],
      way?: Way,
    ) {
      const payload = reviewed[0]?.payload
      const rpcUrl = payload?.kind === 'call' ? rpcs.localUrl(origin, payload.chainId) : undefined
      const authorisation = { wallet: wallet.signerFor(origin), recheck, way }
      const local = rpcUrl && { rpcUrl, chainInstance: await instances.read(rpcUrl) }
      return committer.commit({ ...origin, ...local }, reviewed, authorisation)
    },
  }
}
