import { createClient, custom, http, type Transport } from 'viem'
import { getChainId } from 'viem/actions'
import { PlaygroundError } from '#core/errors.ts'
import { knownChains } from '#core/known-chains.ts'
import { chainName } from './chains.ts'
import { isFork, type Place, runningFork } from './fork.ts'
import { sandbox } from './sandbox.ts'
import { settings } from './settings.ts'
import { chainIdOf, signingConnection, walletProvider } from './wallet/wagmi.ts'

export function publicRpcOf(chainId: number): string | undefined {
  return knownChains.find(({ id }) => id === chainId)?.rpcUrls.default.http[0]
}

function ownRpcOf({ backendUrl }: Place, chainId: number): string | undefined {
  const own = settings.getState().chains.find(({ id }) => id === chainId)
  if (own) return own.rpcUrl
  // Another local backend may well use the same chain id for a chain of its own.
  const isSandbox = backendUrl === sandbox?.backendUrl
  return isSandbox && chainId === sandbox?.chain.id ? sandbox.chain.rpcUrl : undefined
}

function noRpc(chainId: number): PlaygroundError {
  return new PlaygroundError('chain', `There is no way to read ${chainName(chainId)} yet.`, {
    hint: 'Switch your wallet to it, or give it an RPC under Chains.',
  })
}

/** A wallet can change chain between any two requests, and would then answer for the wrong one. */
function walletTransport(place: Place, chainId: number): Transport {
  return custom(
    {
      async request(request) {
        const provider = await walletProvider(place)
        const result = await provider.request(request)
        if ((await chainIdOf(provider)) !== chainId) throw noRpc(chainId)
        return result
      },
    },
    { retryCount: 0 },
  )
}

function httpTransport(url: string): Transport {
  return http(url, { retryCount: 1, timeout: 15_000 })
}

/** The user's RPC for a chain, else the wallet's, else a public one that the user has agreed to. */
function transportFor(place: Place, chainId: number): Transport | undefined {
  if (isFork(place)) {
    // Each of the others would answer for the real chain.
    const fork = runningFork(place)
    return fork?.id === chainId ? http(fork.rpcUrl, { retryCount: 1, timeout: 60_000 }) : undefined
  }
  const own = ownRpcOf(place, chainId)
  if (own) return httpTransport(own)
  if (signingConnection(place)?.chainId === chainId) return walletTransport(place, chainId)
  const open = settings.getState().publicRpcs.includes(chainId) && publicRpcOf(chainId)
  return open ? httpTransport(open) : undefined
}

export function canRead(place: Place, chainId: number): boolean {
  return transportFor(place, chainId) !== undefined
}

export function rpcClient(place: Place, chainId: number) {
  const transport = transportFor(place, chainId)
  if (!transport && isFork(place)) {
    throw new PlaygroundError(
      'chain',
      `This page is not running on a fork of ${chainName(chainId)}.`,
      { hint: 'Start the playground with --fork-url, and reload its page.' },
    )
  }
  if (!transport) throw noRpc(chainId)
  // With CCIP read on, a contract could make the page fetch any URL.
  return createClient({ transport, ccipRead: false })
}

export function chainIdAt(rpcUrl: string): Promise<number> {
  return getChainId(createClient({ transport: httpTransport(rpcUrl) }))
}
