import { queryOptions } from '@tanstack/react-query'
import { resolveApp, shortAppName, withUnlisted } from '#core/backend/apps.ts'
import type { Backend, BackendOptions } from '#core/backend/backend.ts'
import { createBackend } from '#core/backend/create-backend.ts'
import {
  type Detection,
  detectProtocol,
  refuseEndlessLists,
} from '#core/backend/detect-protocol.ts'
import { blockedByBrowser } from '#core/backend/diagnose/address-rules.ts'
import { honourRetryAfter } from '#core/backend/honour-retry-after.ts'
import { hasCode } from '#core/base/errors.ts'
import { ownAppNames } from '#core/base/sandbox-info.ts'
import type { Protocol } from '#core/thread/protocols.ts'
import type { AppTarget } from '#core/thread/session.ts'
import type { Base } from '../base.ts'
import type { SavedConnection } from '../storage/settings.ts'
import { createAccess } from './access.ts'
import type { Credentials } from './credentials.ts'
import type { Traffic } from './traffic.ts'

/** A backend as this browser knows it. Making one sends nothing. */
export function createConnection(
  url: string,
  { environment: { localServices, page }, queryClient, settings, tabs }: Base,
  { credentials, traffic }: { credentials: Credentials; traffic: Traffic },
) {
  const sandbox = url === localServices.sandbox?.backendUrl ? localServices.sandbox : undefined
  /** Where the requests end up, which for a proxy is its target. */
  const realUrl = url === localServices.proxy?.url ? localServices.proxy.target : url
  const isSandbox = realUrl === localServices.sandbox?.backendUrl
  const host = isSandbox ? 'Sandbox' : realUrl.replace(/^https?:\/\//, '')
  const guides = Object.entries(sandbox?.apps ?? {})
  const pageOrigin = page.location.origin

  /** A change of key, sign-in or chosen protocol calls this, so that none of them is in a query key. */
  const refresh = () => void queryClient.invalidateQueries({ queryKey: ['backend', url] })
  const access = createAccess(url, credentials, tabs, refresh)
  const fetch = honourRetryAfter(traffic.fetchFor(url))
  const saved = () => settings.getState().connections.find((one) => one.url === url)
  const others = () => settings.getState().connections.filter((one) => one.url !== url)

  function backend(protocol: Protocol, options?: Partial<BackendOptions>): Backend {
    return createBackend(protocol, {
      url,
      appKey: access.keyFor,
      appKeys: () => Object.values(access.held().appKeys ?? {}),
      accountToken: () => access.held().accountToken,
      pageOrigin,
      clientId: settings.getState().clientId,
      fetch,
      lock: tabs.withLock,
      ...options,
    })
  }

  const protocolQuery = queryOptions({
    queryKey: ['backend', url, 'protocol'],
    async queryFn(): Promise<Detection> {
      const blocked = blockedByBrowser(url, pageOrigin)
      if (blocked) throw blocked.error
      const protocol = saved()?.protocol
      return protocol ? { protocol, evidence: 'You chose it.' } : detectProtocol(url, fetch)
    },
    staleTime: Infinity,
  })

  /** The backend, once its protocol is known. */
  async function connect(options?: Partial<BackendOptions>): Promise<Backend> {
    return backend((await queryClient.fetchQuery(protocolQuery)).protocol, options)
  }

  async function listApps() {
    const { listApps, abilities } = await connect()
    const account = access.account()
    const apps = await listApps(account?.token).catch((error) => {
      if (!account || !hasCode(error, 'signed-out')) throw error
      access.dropToken(account.token)
      return listApps()
    })
    // Detection has looked into this, unless the protocol was chosen by hand.
    if (saved()?.protocol && (apps.length === 0 || !abilities.listsApps)) {
      await queryClient.fetchQuery({
        queryKey: ['backend', url, 'lists'],
        queryFn: () => refuseEndlessLists(url, fetch).then(() => true),
        staleTime: Infinity,
      })
    }
    // Where the protocol has no list, the sandbox still tells its own page what it hosts.
    return withUnlisted(apps, abilities.listsApps ? [] : guides.map(([name]) => name))
  }

  const appsQuery = queryOptions({
    queryKey: ['backend', url, 'apps'],
    queryFn: () =>
      listApps().catch(async (error) => {
        // It may come back speaking another protocol.
        const { queryKey } = protocolQuery
        await queryClient.invalidateQueries({ queryKey, refetchType: 'none' })
        throw error
      }),
    // An idle page has no other evidence of health, so it comes back soon after a failure.
    refetchInterval: ({ state }) =>
      state.error ? Math.min(5000 * state.errorUpdateCount, 30_000) : 15_000,
    refetchOnWindowFocus: 'always',
  })

  const guideTo = (app: string | undefined) =>
    guides.find(([name]) => name === app || shortAppName(name) === app)?.[1]

  return {
    ...access,
    url,
    realUrl,
    name: realUrl === url ? host : `${host} (proxy)`,
    /** What the sandbox tells its own page. Absent for any other backend. */
    sandbox,
    guideTo,
    scriptedApps: guides.flatMap(([name, { plugin }]) => (plugin ? [] : shortAppName(name))),
    ownApp: ownAppNames(sandbox)[0],
    fetch,
    sandboxFetch: traffic.send,
    isFork: () => traffic.isFork(url),
    isDown: () => traffic.isDown(url),

    saved,
    save: (change?: Partial<SavedConnection>) =>
      settings.setState({ connections: [{ ...saved(), ...change, url }, ...others()] }),
    /** Its threads stay, and come back if it is connected again. */
    forget(): void {
      access.setRemember(false)
      access.forgetIdentities()
      settings.setState({ connections: others() })
      access.forgetKeys()
    },

    backend,
    connect,
    refresh,
    protocolQuery,
    appsQuery,
    modelsQuery: queryOptions({
      queryKey: ['backend', url, 'models'],
      queryFn: async () => (await connect()).listModels(),
      refetchInterval: ({ state }) => (state.error ? 30_000 : false),
    }),

    /** The sandbox's chain answers 502 once its anvil has died. */
    chainQuery: queryOptions({
      queryKey: ['backend', url, 'chain'],
      async queryFn() {
        const { status } = await traffic.send(sandbox?.chain.rpcUrl ?? '', {
          method: 'POST',
          headers: { 'Content-Type': 'application/json' },
          body: '{"jsonrpc":"2.0","id":1,"method":"eth_chainId"}',
        })
        return status === 502 ? 'down' : 'up'
      },
      refetchInterval: 5000,
    }),

    async resolve(app: string): Promise<AppTarget> {
      return resolveApp(app, await queryClient.ensureQueryData(appsQuery).catch(() => [])).target
    },

    /** A model is remembered for a whole backend, but the sandbox's Apps each have their own. */
    modelFor(app: string | undefined, model = saved()?.model): string | undefined {
      return model && guideTo(app)?.models?.includes(model) !== false ? model : undefined
    },
  }
}

export type Connection = ReturnType<typeof createConnection>
