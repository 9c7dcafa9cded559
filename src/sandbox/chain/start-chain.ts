import { knownChains, sandboxChainId } from '#core/base/known-chains.ts'
import { type Chain, connectChain } from './chain.ts'
import { contracts } from './contracts.ts'
import { deployContracts } from './deploy-contracts.ts'
import { openSource, type PinnedSource, type Source } from './open-source.ts'
import { startAnvil, startFork } from './start-anvil.ts'

type Options = {
  chainId: number
  isEmpty?: boolean
  forkUrl?: string | undefined
  /** In place of a URL. */
  source?: Source | undefined
  signal?: AbortSignal | undefined
}

async function connectFork(url: string): Promise<Chain> {
  const { client } = connectChain({ id: 0, url, isFork: true })
  const id = await client.getChainId()
  // anvil hands some questions about the block that it forked at to the source.
  await client.mine({ blocks: 1 })
  const name = knownChains.find((known) => known.id === id)?.name ?? `chain ${id}`
  return connectChain({
    id,
    url,
    isFork: true,
    name: `Fork of ${name}`,
  })
}

export type ChainOrigin = {
  /** Starts a chain in the state that this one began with. */
  startAnother(signal: AbortSignal): Promise<StartedChain>
  /** Its time in seconds, had nobody set its clock. A fork's began at its block's. */
  now(): number
  /** What a fork reads from, held to the block that it began at. */
  source?: PinnedSource | undefined
}

export type StartedChain = ChainOrigin & {
  chain: Chain
  stop(): Promise<void>
  /** Resolves only if it ends without being asked to. */
  died: Promise<void>
  /** Aborts, with the reason, once a fork has had to go without a read. */
  sourceFailed?: AbortSignal | undefined
}

/** For an id that nobody forked. */
export function unforked(chainId: number): ChainOrigin {
  return {
    startAnother: (signal) => startChain({ chainId, isEmpty: chainId !== sandboxChainId, signal }),
    now: () => Math.floor(Date.now() / 1000),
  }
}

/** Starts the sandbox's chain, empty or as a fork, with the scripted Apps' contracts on it. */
export async function startChain(options: Options): Promise<StartedChain> {
  const { chainId, forkUrl, source = forkUrl ? openSource(forkUrl) : undefined, signal } = options
  const { isEmpty = false } = options
  const fork = source && (await startFork(source, signal))
  const { url, stop, died } = fork ?? (await startAnvil(chainId))
  try {
    const chain = fork ? await connectFork(url) : connectChain({ id: chainId, url, isEmpty })
    // The first fork outlives those that follow it, and closes the source.
    const pinned = source && {
      ask: source.ask,
      block: Number(await chain.client.getBlockNumber()) - 1,
    }
    const lagMs = fork ? Date.now() - Number(await chain.now()) * 1000 : 0
    // A fork of another sandbox has them already.
    if (!(await chain.client.getCode({ address: contracts.usdc }))) await deployContracts(chain)
    void died.then(() => Object.assign(chain, { hasStopped: true }))
    return {
      chain,
      stop,
      died,
      startAnother: (signal) => startChain({ chainId, source: pinned, signal }),
      source: pinned,
      sourceFailed: fork?.sourceFailed,
      now: () => Math.floor((Date.now() - lagMs) / 1000),
    }
  } catch (error) {
    await stop()
    throw fork?.sourceFailed.reason ?? error
  }
}
