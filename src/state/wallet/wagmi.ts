import { createClient, custom, type EIP1193Provider } from 'viem'
import { createConfig } from 'wagmi'
import { getConnection } from 'wagmi/actions'
import type { WalletState } from '#core/backend/backend.ts'
import { PlaygroundError } from '#core/errors.ts'
import { knownChains } from '#core/known-chains.ts'
import { sandboxChain } from '../chains.ts'
import { isFork, type Place, runningFork } from '../fork.ts'
import { sandbox } from '../sandbox.ts'
import { walletStorage } from '../wallet-storage.ts'
import { sandboxConnector, sandboxConnectorId } from './sandbox-connector.ts'
import { watchConnector, watchConnectorId } from './watch-connector.ts'

export const wagmiConfig = createConfig({
  chains: knownChains,
  storage: walletStorage,
  connectors: [...(sandboxChain ? [sandboxConnector(sandboxChain)] : []), watchConnector],
  // wagmi only finds and connects wallets. Its default transport would call public RPCs unasked.
  client: ({ chain }) =>
    createClient({
      chain,
      transport: custom({
        request: () => Promise.reject(new Error('Use rpcClient to read a chain.')),
      }),
    }),
})

/** On a fork a wallet lends only its address, so the chain that it is on does not matter. */
export function walletState(place: Place): WalletState | undefined {
  const { address, chainId: own, isConnected } = getConnection(wagmiConfig)
  const chainId = runningFork(place)?.id ?? own
  return isConnected && address && chainId ? { address, chainId } : undefined
}

/** The connected wallet, if it may sign and read for this place. For a fork, none may. */
export function signingConnection(place: Place) {
  const connection = getConnection(wagmiConfig)
  if (isFork(place) || connection.status !== 'connected') return undefined
  const { id } = connection.connector
  // The Sandbox wallet would pass the fork off as the real chain to another backend.
  const isOnFork = id === sandboxConnectorId && sandbox?.chain.fork
  return id === watchConnectorId || isOnFork ? undefined : connection
}

/** The only way to a wallet's provider. */
export async function walletProvider(place: Place): Promise<EIP1193Provider> {
  if (isFork(place)) {
    throw new PlaygroundError('wallet-not-ready', 'Your own wallet never signs for a fork.', {
      hint: 'What it signed would be valid on the real chain.',
    })
  }
  const connection = signingConnection(place)
  if (!connection) {
    throw new PlaygroundError('wallet-not-ready', 'No wallet that can sign is connected.', {
      hint: 'Connect one, then try again.',
    })
  }
  return (await connection.connector.getProvider()) as EIP1193Provider
}

export async function chainIdOf(provider: EIP1193Provider): Promise<number> {
  return Number(await provider.request({ method: 'eth_chainId' }))
}
