import { queryOptions } from '@tanstack/react-query'
import { createClient, custom, http, type Transport } from 'viem'
import { getBlock, getChainId } from 'viem/actions'
import { isLoopback } from '#core/base/backend-url.ts'
import { messageOf, PlaygroundError, unreachableIn } from '#core/base/errors.ts'
import { knownChains } from '#core/base/known-chains.ts'
import type { Base } from '../base.ts'
import type { Connections } from '../connections/connections.ts'
import { chainIdOf } from './browser-wallet.ts'
import type { Chains, Place } from './chains.ts'
import { sandboxConnectorId } from './connectors.ts'
import type { PageWallet } from './wallet.ts'

export function publicRpcOf(chainId: number): string | undefined {
  return knownChains.find(({ id }) => id === chainId)?.rpcUrls.default.http[0]
}

type Parts = { connections: Connections; chains: Chains; wallet: PageWallet }

/** How each place reads a chain. Local chains share ids, so an id alone never decides it. */
export function createRpcs(
  { settings, environment, queryClient }: Base,
  { connections, chains, wallet }: Parts,
) {
  const httpTransport = (url: string, timeout = 15_000) =>
    http(url, { retryCount: 1, timeout, fetchFn: environment.fetch })
  const noRpc = (chainId: number) =>
    new PlaygroundError('chain', `There is no way to read ${chains.nameOf(chainId)} yet.`, {
      hint: 'Switch your wallet to it, or give it an RPC under Chains.',
    })
  const hasSandboxWallet = (place: Place) =>
    wallet.signing(place)?.connector.id === sandboxConnectorId

  /** A wallet can change chain between any two requests, and would then answer for the wrong one. */
  function walletTransport(place: Place, chainId: number): Transport {
    async function request(asked: never) {
      const provider = await wallet.provider(place)
      const result = await provider.request(asked)
      if (hasSandboxWallet(place) || (await chainIdOf(provider)) !== chainId) throw noRpc(chainId)
      return result
    }
    return custom({ request }, { retryCount: 0 })
  }

  /** The RPC of the place's own backend, else the one that the user gave. */
  function ownUrl({ backendUrl }: Place, chainId: number): string | undefined {
    const offered = [connections.at(backendUrl).sandbox?.chain, ...settings.getState().chains]
    return offered.find((chain) => chain?.id === chainId)?.rpcUrl
  }

  /** Where a send would go now. The Sandbox wallet sends to its own chain, whoever asks. */
  function currentUrl(place: Place, chainId: number): string | undefined {
    const { local } = chains
    return hasSandboxWallet(place) && local?.id === chainId ? local.rpcUrl : ownUrl(place, chainId)
  }

  const isWalletOn = (place: Place, chainId: number) =>
    wallet.signing(place)?.chainId === chainId && !hasSandboxWallet(place)

  /** An RPC that someone named may be a private copy of the chain, which no public one stands in for. */
  const readsByWallet = (place: Place, chainId: number) =>
    !chains.isFork(place) && !currentUrl(place, chainId) && isWalletOn(place, chainId)

  function agreedTransport(chainId: number) {
    const url = settings.getState().publicRpcs.includes(chainId) && publicRpcOf(chainId)
    return url ? httpTransport(url) : undefined
  }

  /** Without a URL, it is the wallet's RPC, else a public one that the user has agreed to. */
  function transportFor(place: Place, chainId: number, url: string | undefined) {
    if (chains.isFork(place)) {
      // Each of the others would answer for the real chain.
      const fork = chains.runningFork(place)
      return fork?.id === chainId ? httpTransport(fork.rpcUrl, 60_000) : undefined
    }
    if (url) return httpTransport(url)
    return isWalletOn(place, chainId) ? walletTransport(place, chainId) : agreedTransport(chainId)
  }

  function clientAt(place: Place, chainId: number, url: string | undefined) {
    const transport = transportFor(place, chainId, url)
    // With CCIP read on, a contract could make the page fetch any URL.
    if (transport) return createClient({ transport, ccipRead: false })
    if (!chains.isFork(place)) throw noRpc(chainId)
    throw new PlaygroundError(
      'chain',
      `This page is not running on a fork of ${chains.nameOf(chainId)}.`,
      {
        hint: 'Start the playground with --fork-url, and reload its page.',
      },
    )
  }

  /** How far a fork's clock is ahead of ours, in ms. Any other chain keeps our time. */
  const clockQuery = (place: Place, chainId: number) =>
    queryOptions({
      queryKey: ['fork-clock', place.backendUrl, chainId],
      async queryFn() {
        const block = await getBlock(clientAt(place, chainId, undefined), { blockTag: 'pending' })
        return Number(block.timestamp) * 1000 - Date.now()
      },
      staleTime: 0,
    })

  return {
    clockQuery,
    /** The time on a fork, once `clockQuery` has read it. */
    forkNow(place: Place, chainId: number): number | undefined {
      if (!chains.isFork(place)) return undefined
      const lead = queryClient.getQueryData(clockQuery(place, chainId).queryKey)
      return lead === undefined ? undefined : Date.now() + lead
    },
    chainIdAt: (rpcUrl: string) =>
      getChainId(createClient({ transport: httpTransport(rpcUrl) })).catch((cause) => {
        throw (
          unreachableIn(cause) ??
          new PlaygroundError('chain', 'That RPC did not say which chain it serves.', {
            hint: 'Check the URL, and that it accepts requests from this page.',
            detail: messageOf(cause),
          })
        )
      }),
    canRead: (place: Place, id: number) => !!transportFor(place, id, currentUrl(place, id)),
    client: (place: Place, id: number) => clientAt(place, id, currentUrl(place, id)),
    /** The public RPC that could do what the wallet's cannot, until the user has agreed to it. */
    spareOnOffer: (place: Place, id: number) =>
      readsByWallet(place, id) && !agreedTransport(id) ? publicRpcOf(id) : undefined,
    spareClient(place: Place, id: number) {
      const transport = readsByWallet(place, id) ? agreedTransport(id) : undefined
      return transport && createClient({ transport, ccipRead: false })
    },
    /** What a commit record keeps, since nothing else tells one local chain from another. */
    localUrl(place: Place, id: number): string | undefined {
      const url = currentUrl(place, id)
      return url && isLoopback(url) ? url : undefined
    },
    clientOfRecord: (origin: Place & { rpcUrl?: string | undefined }, id: number) =>
      clientAt(origin, id, origin.rpcUrl ?? ownUrl(origin, id)),
  }
}

export type Rpcs = ReturnType<typeof createRpcs>
