import type { Backend, Identity } from '#core/backend/backend.ts'
import { createBackend } from '#core/backend/create-backend.ts'
import { detectProtocol } from '#core/backend/detect-protocol.ts'
import { headerSafe } from '#core/backend/header-safe.ts'
import { honourRetryAfter } from '#core/backend/honour-retry-after.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { withLaunchToken } from '#core/base/launch-token.ts'
import { ownAppNames, type SandboxInfo } from '#core/base/sandbox-info.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import type { SandboxProtocol } from '#sandbox/protocols.ts'
import { type Sandbox, startSandbox } from '#sandbox/start-sandbox.ts'
import { explainError } from './explain-error.ts'
import { isPrivateChannel } from './is-private-channel.ts'
import { shareGuest } from './journeys/share-guest.ts'
import { type OwnAppFlags, withOwnApps } from './own-apps.ts'
import type { Terminal } from './terminal.ts'

export interface BackendFlags extends OwnAppFlags {
  backendUrl?: string | undefined
  protocol?: SandboxProtocol | undefined
  forkUrl?: string[] | undefined
  apiKey?: string | undefined
  /** Keys that each belong to one App. They list Apps, and only `backendWith` sends one to an App. */
  appKeys?: string[]
  accountToken?: string | undefined
  /** On the command's own sandbox, its key and token stand in for any that are not given. */
  usesSandboxKeys?: boolean
  /** For a command whose runs each borrow a chain, and may never touch it. */
  defersChains?: boolean
}

export interface CommandContext {
  terminal: Terminal
  /** Aborts on Ctrl-C, on a closed pipe and when time is up, with an error that says which. */
  signal: AbortSignal
}

export interface OpenBackend {
  backend: Backend
  /** The backend for one App, which holds no other App's own key. */
  backendWith(ownKey: string | undefined): Backend
  /** New, and kept in memory alone. */
  guest: Identity
  /** That guest, or another once its token is refused or old. */
  signIn(refusedToken?: string): Promise<Identity>
  /** Present when the backend is the command's own. */
  sandbox: SandboxInfo | undefined
  /** Reaches that sandbox's own routes and its chains. */
  sandboxFetch: typeof fetch
  /** The names by which to ask for the Apps that `--plugin` loaded, in its order. */
  own: string[]
}

/** Signs in to the backend that the flags name, or to a sandbox that lasts as long as `work`. */
export async function openBackend<Result>(
  flags: BackendFlags,
  context: CommandContext,
  work: (opened: OpenBackend) => Promise<Result>,
): Promise<Result> {
  const { backendUrl, protocol, forkUrl, apiKey, accountToken, usesSandboxKeys } = flags
  const { terminal, signal } = context
  for (const secret of [apiKey, accountToken, ...(flags.appKeys ?? [])]) terminal.hide(secret)
  const appKeys = (flags.appKeys ?? []).flatMap((key) => headerSafe(key) ?? [])
  const given = { key: headerSafe(apiKey), token: headerSafe(accountToken) }

  async function connect(url: string, sandbox: SandboxInfo | undefined, reach: typeof fetch) {
    const standIn = usesSandboxKeys ? sandbox : undefined
    const send = honourRetryAfter(reach)
    terminal.hide(sandbox?.launchToken)
    if ((given.key || given.token || appKeys.length > 0) && !isPrivateChannel(url)) {
      throw new PlaygroundError('bad-input', 'A key is not sent over plain http to another host.', {
        hint: `Use an https URL, or leave out ${appKeys.length > 0 ? 'every AOMI_API_KEY variable' : given.key ? '--api-key and AOMI_API_KEY' : '--account-token and AOMI_ACCOUNT_TOKEN'}.`,
      })
    }
    // One adapter reads Actions, whether or not they point to Commits.
    const chosen = protocol === 'actions-to-commits' ? 'actions' : protocol
    const spoken = chosen ?? (await detectProtocol(url, send)).protocol
    const options = {
      url,
      appKey: () => given.key || standIn?.appKey,
      accountToken: () => given.token || standIn?.accountToken,
      fetch: send,
      clientId: crypto.randomUUID(),
    }
    const backend = createBackend(spoken, { ...options, appKeys: () => appKeys })
    const backendWith = (ownKey: string | undefined) =>
      createBackend(spoken, { ...options, appKey: () => ownKey ?? options.appKey() })
    async function signIn() {
      const guest = await backend.signInAsGuest()
      terminal.hide(guest.token)
      return guest
    }
    const guest = await signIn()
    return { backend, backendWith, guest, signIn: shareGuest(guest, signIn) }
  }

  async function run(url: string, started?: Sandbox, own: string[] = []) {
    const sandbox = started?.info
    const sandboxFetch = withLaunchToken(sandbox, started?.fetch)
    const connecting = connect(url, sandbox, sandboxFetch)
    return work({ ...(await untilAborted(connecting, signal)), sandbox, sandboxFetch, own })
  }

  if (backendUrl && flags.plugin) {
    throw new PlaygroundError(
      'bad-input',
      'A plugin runs on this machine, not on another backend.',
      {
        hint: 'Give --plugin or --backend-url, and not both.',
      },
    )
  }
  if (backendUrl) return run(backendUrl)
  return withOwnApps(flags, context, async (own) => {
    const sandbox = await startSandbox({
      protocol: protocol ?? 'g2',
      paceMs: 20,
      defersChains: flags.defersChains,
      onChainStopped: (error) => explainError(error, terminal),
      own,
      forkUrl,
      signal,
    })
    const names = own.flatMap(({ name }) =>
      ownAppNames(sandbox.info).filter((each) => sandbox.info.apps[each]?.plugin === name),
    )
    return run(sandbox.info.backendUrl, sandbox, names).finally(sandbox.stop)
  })
}
