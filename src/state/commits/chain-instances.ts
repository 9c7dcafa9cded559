import { createClient, http } from 'viem'
import * as z from 'zod/mini'
import { createStore } from 'zustand/vanilla'

const metadataSchema = z.object({ instanceId: z.string() })

/** The instance of a local chain that last answered at each URL. anvil and Hardhat name theirs. */
export function createChainInstances() {
  const store = createStore<Record<string, string | undefined>>(() => ({}))

  /** Resolves to nothing for a node that does not say, or does not answer. */
  async function read(url: string | undefined): Promise<string | undefined> {
    if (!url) return undefined
    const client = createClient({ transport: http(url, { retryCount: 0, timeout: 2000 }) })
    const answer = await client.request({ method: 'hardhat_metadata' } as never).catch(() => {})
    const instance = metadataSchema.safeParse(answer).data?.instanceId
    if (instance && instance !== store.getState()[url]) store.setState({ [url]: instance })
    return instance
  }

  return { ...store, read, at: (url: string | undefined) => store.getState()[url ?? ''] }
}
