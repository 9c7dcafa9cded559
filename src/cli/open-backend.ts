import type { Backend } from '#core/backend/backend.ts'
import { createBackend } from '#core/backend/create-backend.ts'
import { detectProtocol } from '#core/backend/detect-protocol.ts'
import { headerSafe } from '#core/backend/header-safe.ts'
import { PlaygroundError } from '#core/errors.ts'
import type { SandboxInfo } from '#core/sandbox-info.ts'
import type { SandboxProtocol } from '#sandbox/protocols.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { isPrivateChannel } from './is-private-channel.ts'
import type { Terminal } from './terminal.ts'
import { untilAborted } from './until-aborted.ts'

export interface BackendFlags {
  backendUrl?: string | undefined
  protocol?: SandboxProtocol | undefined
  apiKey?: string | undefined
}

export interface CommandContext {
  terminal: Terminal
  /** Aborts on Ctrl-C, on a closed pipe and when time is up, with an error that says which. */
  signal: AbortSignal
}

export interface OpenBackend {
  backend: Backend
  /** A new guest's, kept in memory alone. */
  token: string
  /** Present when the backend is the command's own. */
  sandbox: SandboxInfo | undefined
}

/** Signs in to the backend that the flags name, or to a sandbox that lasts as long as `work`. */
export async function openBackend<Result>(
  { backendUrl, protocol, apiKey }: BackendFlags,
  { terminal, signal }: CommandContext,
  work: (opened: OpenBackend) => Promise<Result>,
): Promise<Result> {
  terminal.hide(apiKey)
  const key = headerSafe(apiKey)

  async function signIn(url: string) {
    if (key && !isPrivateChannel(url)) {
      throw new PlaygroundError('bad-input', 'A key is not sent over plain http to another host.', {
        hint: 'Use an https URL, or leave out --api-key and AOMI_API_KEY.',
      })
    }
    // One adapter reads Actions, whether or not they point to Commits.
    const chosen = protocol === 'actions-to-commits' ? 'actions' : protocol
    const spoken = chosen ?? (await detectProtocol(url)).protocol
    const backend = createBackend(spoken, { url, appKey: () => key, clientId: crypto.randomUUID() })
    const { token } = await backend.signInAsGuest()
    terminal.hide(token)
    return { backend, token }
  }

  const run = async (url: string, sandbox?: SandboxInfo) =>
    work({ ...(await untilAborted(signIn(url), signal)), sandbox })

  if (backendUrl) return run(backendUrl)
  const sandbox = await startSandbox({ protocol: protocol ?? 'g2', paceMs: 20 })
  return run(sandbox.info.backendUrl, sandbox.info).finally(sandbox.stop)
}
