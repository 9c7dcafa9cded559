import type { Chain } from 'viem'
import { coinOf, knownChains, unnamedCoin } from '#core/base/known-chains.ts'
import type { Base } from '../base.ts'
import type { Connections } from '../connections/connections.ts'
import type { CustomChain } from '../storage/settings.ts'

/** Where a request comes from: a backend, or a thread or commit record of one. */
export interface Place {
  backendUrl: string
  /** It has been on a fork. That outlasts the fork, since its requests bear a real chain's id. */
  fork?: boolean | undefined
}

const currency = (symbol: string) => ({ name: symbol, symbol, decimals: 18 })

function toChain({ id, name, symbol, rpcUrl }: CustomChain): Chain {
  return {
    ...knownChains.find((known) => known.id === id),
    id,
    name,
    nativeCurrency: currency(symbol),
    rpcUrls: { default: { http: [rpcUrl] } },
  }
}

/** What a chain id means, here and at each place. */
export function createChains({ environment, settings }: Base, connections: Connections) {
  const local = environment.localServices.sandbox?.chain
  const sandbox = local && toChain({ ...local, symbol: local.fork?.symbol ?? 'ETH' })
  const isFork = ({ backendUrl, fork }: Place) =>
    fork === true || connections.at(backendUrl).isFork()

  function byId(id: number): Chain | undefined {
    const own = settings.getState().chains.find((chain) => chain.id === id)
    if (own) return toChain(own)
    // A fork shares its id with a real chain, and must not stand in for that.
    return id === local?.id && !local.fork ? sandbox : knownChains.find((chain) => chain.id === id)
  }
  const nameOf = (id: number) => byId(id)?.name ?? `Chain ${id}`

  /** A fork has a name of its own, and no explorer. */
  function at(
    place: Place,
    id: number,
  ): Pick<Chain, 'name' | 'nativeCurrency' | 'blockExplorers'> | undefined {
    const real = byId(id)
    if (!isFork(place)) return real
    const name = `Fork of ${real?.name ?? `chain ${id}`}`
    return {
      name,
      nativeCurrency: currency(real?.nativeCurrency.symbol ?? coinOf(id) ?? unnamedCoin),
    }
  }

  return {
    /** The chain that runs beside this page, as the sandbox describes it and as a wallet needs it. */
    local,
    sandbox,
    byId,
    nameOf,
    at,
    nameAt: (place: Place, id: number) => at(place, id)?.name ?? nameOf(id),
    isFork,
    /** What is stored with a thread or a record. */
    forkMark: (place: Place): { fork?: true } => (isFork(place) ? { fork: true } : {}),
    /** The fork that runs beside this page, if it is this place's chain. */
    runningFork: ({ backendUrl }: Place) =>
      local?.fork && connections.at(backendUrl).sandbox?.chain,
  }
}

export type Chains = ReturnType<typeof createChains>
