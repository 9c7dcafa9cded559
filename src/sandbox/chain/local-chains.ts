import { randomUUID } from 'node:crypto'
import { PlaygroundError } from '#core/base/errors.ts'
import type { Deck } from '../tape/deck.ts'
import { tapedSource } from '../tape/taped-source.ts'
import { deferredChain, deferring, type Lender } from './borrow-on-use.ts'
import { type ChainPool, createChainPool } from './chain-pool.ts'
import type { Source } from './open-source.ts'
import { anvilBinary } from './start-anvil.ts'
import { type ChainOrigin, startChain, unforked } from './start-chain.ts'

export type LocalChains = Awaited<ReturnType<typeof startLocalChains>>

type Options = {
  chainId: number
  forkUrls: string[]
  mostLent: number
  /** Only a fork starts before it is used. */
  isDeferred?: boolean
  signal?: AbortSignal | undefined
}

/**
 * Starts a fork of each URL, or else one plain chain. The first is the user's. A run can borrow a
 * chain of any id: a copy of the one that was started, or an empty one.
 */
export async function startLocalChains(options: Options) {
  const { chainId, forkUrls, mostLent, isDeferred, signal } = options
  // A missing anvil is named once, with its remedy, and not by every run that meets it.
  if (isDeferred) await anvilBinary()
  const urls = forkUrls.length > 0 || isDeferred ? forkUrls : [undefined]
  const starts = await Promise.allSettled(
    urls.map((forkUrl) => startChain({ chainId, forkUrl, signal })),
  )
  const started = starts.flatMap((start) => (start.status === 'fulfilled' ? start.value : []))
  const pools = new Map<string, ChainPool>()
  async function stop() {
    await Promise.all([...pools.values()].map((pool) => pool.stop()))
    await Promise.all(started.map((each) => each.stop()))
  }

  const fault =
    starts.find((start) => start.status === 'rejected')?.reason ??
    repeatedChain(started.map(({ chain }) => chain.id))
  if (fault) {
    await stop()
    throw fault
  }
  const originOf = (id: number): ChainOrigin =>
    started.find(({ chain }) => chain.id === id) ?? unforked(id)
  const forks = started.map(({ chain }) => chain).filter(({ isFork }) => isFork)
  const forever = { until: new AbortController().signal, onLost() {} }
  const home =
    started[0]?.chain ?? deferredChain(chainId, poolFor(`${chainId}`, originOf(chainId)), forever)
  home.others = new Map(forks.slice(1).map((fork) => [fork.id, async () => fork]))

  function poolFor(key: string, origin: ChainOrigin) {
    const pool = pools.get(key) ?? createChainPool(origin, mostLent)
    pools.set(key, pool)
    return pool
  }

  /** A pooled fork remembers what earlier runs read, and a tape must hold every read of its own run. */
  function freshFork(chainId: number, source: Source): Lender {
    return {
      async lend(until, use) {
        const startAnother = (signal: AbortSignal) => startChain({ chainId, source, signal })
        const [key, pool] = [randomUUID(), createChainPool({ startAnother }, 1)]
        pools.set(key, pool)
        await pool.lend(until, use).finally(() => pool.stop().then(() => pools.delete(key)))
      },
    }
  }

  return {
    home,
    forks,
    /** Resolves only if one ends without being asked to. */
    died: Promise.race(started.map(({ died }) => died)),
    /** The ids of the chains that a run finds forked. */
    forkedFor: (deck?: Deck) =>
      deck?.mode === 'replay'
        ? Object.keys(deck.tape.sources ?? {}).map(Number)
        : forks.map(({ id }) => id).sort((a, b) => a - b),
    /** With a deck, the chain is recorded, or is as it was on the tape, whatever is forked here. */
    poolOf(id = home.id, deck?: Deck): Lender {
      const origin = originOf(id)
      const source = deck && tapedSource(deck, id, origin.source)
      if (source) return freshFork(id, source)
      if (origin.source && !deck) return poolFor(`${id}`, origin)
      const pool = origin.source ? poolFor(`empty ${id}`, unforked(id)) : poolFor(`${id}`, origin)
      const recordedAt = deck && Math.floor(Date.parse(deck.tape.recordedAt) / 1000)
      const lender: Lender = { lend: (until, use) => pool.lend(until, use, recordedAt) }
      return isDeferred ? deferring(id, lender) : lender
    },
    stop,
  }
}

/** The URLs hold keys, so they are named by their place. */
export function repeatedChain(ids: number[]): PlaygroundError | undefined {
  const second = ids.findIndex((id, index) => ids.indexOf(id) < index)
  const id = ids[second]
  if (id === undefined) return undefined
  const message = `--fork-url was given twice for chain ${id}: as number ${ids.indexOf(id) + 1} and as number ${second + 1}.`
  return new PlaygroundError('chain', message, { hint: 'Give one for each chain.' })
}
