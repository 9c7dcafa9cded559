import { PlaygroundError } from '#core/base/errors.ts'
import type { Chain } from './chain.ts'
import { type ChainPool, createChainPool } from './chain-pool.ts'
import { type ChainOrigin, startChain, unforked } from './start-chain.ts'

export type LocalChains = Awaited<ReturnType<typeof startLocalChains>>

type Options = {
  chainId: number
  forkUrls: string[]
  mostLent: number
  signal?: AbortSignal | undefined
}

/**
 * Starts a fork of each URL, or else one plain chain. The first is the user's. A run can borrow a
 * chain of any id: a copy of the one that was started, or an empty one.
 */
export async function startLocalChains({ chainId, forkUrls, mostLent, signal }: Options) {
  const urls = forkUrls.length > 0 ? forkUrls : [undefined]
  const starts = await Promise.allSettled(
    urls.map((forkUrl) => startChain({ chainId, forkUrl, signal })),
  )
  const started = starts.flatMap((start) => (start.status === 'fulfilled' ? start.value : []))
  const pools = new Map<number, ChainPool>()
  async function stop() {
    await Promise.all([...pools.values()].map((pool) => pool.stop()))
    await Promise.all(started.map((each) => each.stop()))
  }

  const [home] = started
  const fault =
    starts.find((start) => start.status === 'rejected')?.reason ??
    repeatedChain(started.map(({ chain }) => chain.id))
  if (fault || !home) {
    await stop()
    throw fault
  }
  const originOf = (id: number): ChainOrigin =>
    started.find(({ chain }) => chain.id === id) ?? unforked(id)

  return {
    home: home.chain,
    forks: started.flatMap(({ chain }): Chain | [] => (chain.isFork ? chain : [])),
    /** Resolves only if one ends without being asked to. */
    died: Promise.race(started.map(({ died }) => died)),
    poolOf(id = home.chain.id): ChainPool {
      const pool = pools.get(id) ?? createChainPool(originOf(id), mostLent)
      pools.set(id, pool)
      return pool
    },
    stop,
  }
}

/** The URLs hold keys, so they are named by their place. */
function repeatedChain(ids: number[]): PlaygroundError | undefined {
  const second = ids.findIndex((id, index) => ids.indexOf(id) < index)
  const id = ids[second]
  if (id === undefined) return undefined
  const message = `--fork-url was given twice for chain ${id}: as number ${ids.indexOf(id) + 1} and as number ${second + 1}.`
  return new PlaygroundError('chain', message, { hint: 'Give one for each chain.' })
}
