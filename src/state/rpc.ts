import { createClient, custom, http, type Transport } from 'viem'
import { getChainId } from 'viem/actions'
import { PlaygroundError } from '#core/errors.ts'
import { knownChains } from '#core/known-chains.ts'
import { chainName } from './chains.ts'
import { sandbox } from './sandbox.ts'
import { settings } from './settings.ts'
import { currentTarget } from './target.ts'
import { chainIdOf, signingConnection, walletProvider } from './wallet/wagmi.ts'

export function publicRpcOf(chainId: number): string | undefined {
  return knownChains.find(({ id }) => id === chainId)?.rpcUrls.default.http[0]
}

function ownRpcOf(chainId: number): string | undefined {
  const own = settings.getState().chains.find(({ id }) => id === chainId)
  if (own) return own.rpcUrl
  // Another local backend may well use the same chain id for a chain of its own.
  const target = currentTarget()
  const isSandbox = target.kind === 'trusted' && target.url === sandbox?.backendUrl
  return isSandbox && chainId === sandbox?.chain.id ? sandbox.chain.rpcUrl : undefined
}

function noRpc(chainId: number): PlaygroundError {
  return new PlaygroundError('chain', `There is no way to read ${chainName(chainId)} yet.`, {
    hint: 'Switch your wallet to it, or give it an RPC under Chains.',
  })
}

/** A wallet can change chain between any two requests, and would then answer for the wrong one. */
function walletTransport(chainId: number): Transport {
  return custom(
    {
      async request(request) {
        const provider = await walletProvider()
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
function transportFor(chainId: number): Transport | undefined {
  const own = ownRpcOf(chainId)
  if (own) return httpTransport(own)
  if (signingConnection()?.chainId === chainId) return walletTransport(chainId)
  const open = settings.getState().publicRpcs.includes(chainId) && publicRpcOf(chainId)
  return open ? httpTransport(open) : undefined
}

export function canRead(chainId: number): boolean {
  return transportFor(chainId) !== undefined
}

export function rpcClient(chainId: number) {
  const transport = transportFor(chainId)
  if (!transport) throw noRpc(chainId)
  // With CCIP read on, a contract could make the page fetch any URL.
  return createClient({ transport, ccipRead: false })
}

export function chainIdAt(rpcUrl: string): Promise<number> {
  return getChainId(createClient({ transport: httpTransport(rpcUrl) }))
}
