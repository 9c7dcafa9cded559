import { createClient, custom, type EIP1193Provider } from 'viem'
import { createConfig, createStorage } from 'wagmi'
import { getConnection } from 'wagmi/actions'
import * as z from 'zod/mini'
import { PlaygroundError } from '#core/base/errors.ts'
import { knownChains } from '#core/base/known-chains.ts'
import type { WalletState } from '#core/thread/session.ts'
import type { Base } from '../base.ts'
import { createBrowserWallet } from './browser-wallet.ts'
import type { Chains, Place } from './chains.ts'
import { createConnecting } from './connect-wallet.ts'
import { createConnectors, sandboxConnectorId, watchConnectorId } from './connectors.ts'
import { createForkWallet } from './fork-wallet.ts'

export const framedReason = 'The playground does not sign inside a frame.'
export const framedAdvice = 'Open it in a tab of its own.'

export function createWallet({ environment: { page }, storage }: Base, chains: Chains) {
  const { connectors, watched, sandboxSigner } = createConnectors(storage, chains)
  const items = storage.persisted('wallets', z.record(z.string(), z.optional(z.string())), {})
  const config = createConfig({
    chains: knownChains,
    connectors,
    // wagmi's own storage throws where site data is blocked, and the page would never show.
    storage: createStorage({
      storage: {
        getItem: (key) => items.getState()[key],
        setItem: (key, value) => items.setState({ [key]: value }),
        removeItem: (key) => items.setState({ [key]: undefined }),
      },
    }),
    // wagmi only finds and connects wallets. Its default transport would call public RPCs unasked.
    client: ({ chain }) =>
      createClient({
        chain,
        transport: custom({
          request: () => Promise.reject(new Error('Read a chain through rpcs.')),
        }),
      }),
  })

  /**
   * The page around a frame can cover the review and steer a click onto Commit. A static host may
   * not send `frame-ancestors`, so the page looks for itself.
   */
  const isFramed = () => page.top !== page.self

  function refuseInFrame(): void {
    if (isFramed())
      throw new PlaygroundError('wallet-not-ready', framedReason, { hint: framedAdvice })
  }

  /** The connected wallet, if it may sign and read for this place. For a fork, none may. */
  function signing(place: Place) {
    const connection = getConnection(config)
    if (chains.isFork(place) || connection.status !== 'connected') return undefined
    const { id } = connection.connector
    // The Sandbox wallet would pass the fork off as the real chain to another backend.
    const isOnFork = id === sandboxConnectorId && chains.local?.fork
    return id === watchConnectorId || isOnFork ? undefined : connection
  }

  /** The only way to a wallet's provider. */
  async function provider(place: Place): Promise<EIP1193Provider> {
    if (chains.isFork(place)) {
      throw new PlaygroundError('wallet-not-ready', 'Your own wallet never signs for a fork.', {
        hint: 'What it signed would be valid on the real chain.',
      })
    }
    const connection = signing(place)
    if (!connection) {
      throw new PlaygroundError('wallet-not-ready', 'No wallet that can sign is connected.', {
        hint: 'Connect one, then try again.',
      })
    }
    return (await connection.connector.getProvider()) as EIP1193Provider
  }

  const browser = createBrowserWallet({ chains, signing, provider, refuseInFrame })
  const fork = createForkWallet({ chains, config, sandboxSigner, refuseInFrame })

  return {
    ...browser,
    ...fork,
    ...createConnecting(config),
    config,
    watched,
    isFramed,
    signing,
    provider,
    signerFor: (place: Place) =>
      chains.isFork(place) ? fork.onFork(place) : browser.inBrowser(place),

    /** On a fork a wallet lends only its address, so the chain that it is on does not matter. */
    stateAt(place: Place): WalletState | undefined {
      const { address, chainId: own, isConnected } = getConnection(config)
      const chainId = chains.runningFork(place)?.id ?? own
      return isConnected && address && chainId ? { address, chainId } : undefined
    },
  }
}

export type PageWallet = ReturnType<typeof createWallet>
