import { knownChains } from '#core/base/known-chains.ts'
import { eth } from './assets.ts'
import { type Chain, connectChain } from './chain.ts'
import { contracts } from './contracts.ts'
import { deployContracts } from './deploy-contracts.ts'
import { hiding, secretsIn } from './fork-secrets.ts'
import { startAnvil, startFork } from './start-anvil.ts'

type Options = { chainId: number; forkUrl?: string | undefined; signal?: AbortSignal | undefined }

async function connectFork(url: string, sourceUrl: string): Promise<Chain> {
  const relay = hiding(secretsIn(sourceUrl), connectChain({ id: 0, url, isFork: true }).relay)
  const { client } = connectChain({ id: 0, url, relay })
  const id = await client.getChainId()
  // anvil hands some questions about the block that it forked at to the source.
  await client.mine({ blocks: 1 })
  const { name = `chain ${id}`, nativeCurrency: native = eth } =
    knownChains.find((known) => known.id === id) ?? {}
  return connectChain({
    id,
    url,
    relay,
    isFork: true,
    name: `Fork of ${name}`,
    native: native.symbol === eth.symbol ? eth : native,
  })
}

export type ChainOrigin = {
  /** Starts a chain in the state that this one began with. */
  startAnother(signal: AbortSignal): Promise<StartedChain>
  /** Its time in seconds, had nobody set its clock. A fork's began at its block's. */
  now(): number
}

export type StartedChain = ChainOrigin & {
  chain: Chain
  stop(): Promise<void>
  /** Resolves only if it ends without being asked to. */
  died: Promise<void>
}

/** For an id that nobody forked. */
export function unforked(chainId: number): ChainOrigin {
  return {
    startAnother: (signal) => startChain({ chainId, signal }),
    now: () => Math.floor(Date.now() / 1000),
  }
}

/** Starts the sandbox's chain, empty or as a fork, with the scripted Apps' contracts on it. */
export async function startChain({ chainId, forkUrl, signal }: Options): Promise<StartedChain> {
  const { url, stop, died } = await (forkUrl ? startFork(forkUrl, signal) : startAnvil(chainId))
  try {
    const chain = forkUrl ? await connectFork(url, forkUrl) : connectChain({ id: chainId, url })
    const forkedAt = forkUrl && (await chain.client.getBlockNumber()) - 1n
    const pinnedUrl = forkUrl?.replace(/(@\d+)?$/, `@${forkedAt}`)
    const lagMs = forkUrl ? Date.now() - Number(await chain.now()) * 1000 : 0
    // A fork of another sandbox has them already.
    if (!(await chain.client.getCode({ address: contracts.usdc }))) await deployContracts(chain)
    void died.then(() => Object.assign(chain, { hasStopped: true }))
    return {
      chain,
      stop,
      died,
      startAnother: (signal) => startChain({ chainId, forkUrl: pinnedUrl, signal }),
      now: () => Math.floor((Date.now() - lagMs) / 1000),
    }
  } catch (error) {
    await stop()
    throw error
  }
}
