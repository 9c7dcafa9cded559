import { randomBytes } from 'node:crypto'
import { sandboxChainId } from '#core/base/known-chains.ts'
import type { SandboxInfo } from '#core/base/sandbox-info.ts'
import { agentApi } from './agent-api/agent-api.ts'
import { type Generation, generations, isGeneration, targetName } from './agent-api/generations.ts'
import { apps as scripted } from './apps/apps.ts'
import { chainGate } from './chain/chain-gate.ts'
import { createChainLoans } from './chain/chain-loans.ts'
import { chainStoppedError } from './chain/chain-stopped.ts'
import { contracts } from './chain/contracts.ts'
import { startLocalChains } from './chain/local-chains.ts'
import type { App } from './engine/app.ts'
import { createEngine, modelsOf } from './engine/engine.ts'
import { createLedger } from './engine/ledger.ts'
import { announceFork } from './http/announce-fork.ts'
import { directFetch, type Handler } from './http/direct-fetch.ts'
import { listen } from './http/listen.ts'
import { ownAppsApi } from './own-apps-api.ts'
import type { SandboxProtocol } from './protocols.ts'
import { sessionApi } from './session-api/session-api.ts'

export type Sandbox = {
  info: SandboxInfo
  contracts: typeof contracts
  /** For a client in this process. */
  fetch: typeof fetch
  stop(): Promise<void>
}

type SandboxOptions = {
  protocol?: SandboxProtocol
  /** The builder's own Apps. One that has a scripted App's name takes its place. */
  own?: App[]
  backendPort?: number
  chainPort?: number
  chainId?: number
  /** One for each chain to fork. The user's chain is the first, with its id. */
  forkUrl?: string | string[] | undefined
  /** Ends the wait for a fork's source. */
  signal?: AbortSignal
  /** Called once if the chain ends without being asked to. */
  onChainStopped?: (error: Error) => void
  /** The agent's pause before each step. */
  paceMs?: number
  guestSignInsPerHour?: number
  tokenSeconds?: number
  /** Also lists an App that is always inactive, and one that is always loading. */
  listsUnreadyApps?: boolean
  /** How many journeys can run at once. */
  mostLentChains?: number
  /** A chain that is no fork starts only when it is first used. */
  defersChains?: boolean | undefined
}

const appKey = 'sandbox-app-key'
const accountToken = 'sandbox-account-token'

/** Starts a local chain, and an Aomi-compatible backend whose scripted Apps work on it. */
export async function startSandbox({
  protocol = 'g2',
  own = [],
  backendPort = 0,
  chainPort = 0,
  chainId = sandboxChainId,
  forkUrl = [],
  signal,
  onChainStopped,
  paceMs = 180,
  guestSignInsPerHour = 10_000,
  tokenSeconds = 1800,
  listsUnreadyApps = false,
  // As many as `--concurrency` can ask for.
  mostLentChains = 16,
  defersChains = false,
}: SandboxOptions = {}): Promise<Sandbox> {
  const apps = [...new Map([...scripted, ...own].map((app) => [app.name, app])).values()]
  const running: { stop(): Promise<void> }[] = []
  let stopped: Promise<void> | undefined
  const keep = <Part extends (typeof running)[number]>(part: Part) => {
    running.unshift(part)
    return part
  }
  const servers = new Map<string, Handler>()
  const serve = async (handler: Handler, port: number) => {
    const server = keep(await listen(handler, port))
    servers.set(server.url, handler)
    return server
  }
  const stop = () => {
    servers.clear()
    stopped ??= running.reduce((before, part) => before.then(part.stop), Promise.resolve())
    return stopped
  }

  try {
    const forkUrls = [forkUrl].flat()
    const chains = keep(
      await startLocalChains({
        chainId,
        forkUrls,
        mostLent: mostLentChains,
        isDeferred: defersChains,
        signal,
      }),
    )
    const { home: chain, forks, died } = chains
    // Ctrl-C reaches anvil too, which is no fault.
    void died.then(() => signal?.aborted || onChainStopped?.(chainStoppedError()))
    const ledger = createLedger(chain)
    const engine = keep(createEngine({ ledger, paceMs }))
    const loans = createChainLoans(chains, engine)
    const generation: Generation = generations[isGeneration(protocol) ? protocol : 'g2']
    const api = isGeneration(protocol)
      ? agentApi({
          engine,
          apps,
          appKey,
          generation,
          guestSignInsPerHour,
          tokenSeconds,
          listsUnreadyApps,
        })
      : sessionApi({ engine, apps, appKey, accountToken, dialect: protocol })
    const gate = await serve(chainGate(ledger, loans).fetch, chainPort)
    const token = own.length > 0 ? randomBytes(32).toString('base64url') : undefined
    const served = token ? ownAppsApi({ api, apps, engine, token }) : api
    const backend = await serve(
      chain.isFork ? announceFork(served.fetch) : served.fetch,
      backendPort,
    )
    const info = {
      backendUrl: backend.url,
      chain: {
        id: chain.id,
        name: chain.name,
        rpcUrl: gate.url,
        ...(chain.isFork && { fork: { symbol: chain.native.symbol } }),
      },
      forks: forks.map(({ id }) => id),
      appKey,
      accountToken,
      ...(token && { launchToken: token }),
      apps: Object.fromEntries(
        apps.map((app) => [
          targetName(generation, app.name),
          {
            summary: app.summary,
            starters: app.starters,
            models: modelsOf(app),
            ...(app.own && { plugin: app.name, opening: app.own.plugin.opening }),
            ...(app.own?.cannotChat && { hasNoModel: true }),
          },
        ]),
      ),
    }
    return { info, contracts, fetch: directFetch(servers), stop }
  } catch (error) {
    await stop()
    throw error
  }
}
