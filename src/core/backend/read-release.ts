import * as z from 'zod/mini'
import { withLaunchToken } from '../base/launch-token.ts'
import type { SandboxInfo } from '../base/sandbox-info.ts'
import type { AppTarget } from '../thread/session.ts'
import { resolveApp, shortAppName } from './apps.ts'
import type { Backend } from './backend.ts'
import { createHttp } from './http.ts'

export interface ReleaseSource {
  backend: Backend
  /** Present when the backend is a sandbox, which knows its plugins' builds on every protocol. */
  sandbox?: SandboxInfo | undefined
  /** Reaches that sandbox's own routes and its chains, where its launch token may have changed. */
  sandboxFetch?: typeof fetch
}

/** The name in its manifest, when the App is a builder's own. */
export function pluginOf(sandbox: SandboxInfo | undefined, { name }: AppTarget) {
  const apps = Object.entries(sandbox?.apps ?? {})
  return apps.find(([key]) => key === name || shortAppName(key) === name)?.[1].plugin
}

/** A plugin's version and build, as in `0.1.0+3fa9c2d41b07`. Absent for any other App. */
export async function readPluginRelease({ sandbox, sandboxFetch }: ReleaseSource, app: AppTarget) {
  const plugin = pluginOf(sandbox, app)
  if (!sandbox || !plugin) return undefined
  const http = createHttp(sandbox.backendUrl, sandboxFetch ?? withLaunchToken(sandbox))
  const path = `/sandbox/apps/${encodeURIComponent(plugin)}`
  return (await http.json({ path }, z.object({ release: z.string() }))).release
}

/** Asks anew which release of an App answers. Absent where the backend names none. */
export async function readRelease(
  source: ReleaseSource,
  app: AppTarget,
  token: string,
): Promise<string | undefined> {
  const built = await readPluginRelease(source, app)
  if (built) return built
  const listed = await source.backend.listApps(token)
  const [only, another] = app.id
    ? listed.filter(({ id }) => id === app.id)
    : resolveApp(app.name ?? '', listed).matches
  // While a new release loads, the list may name it although another one answers.
  return !another && only?.status === 'ready' ? only.release : undefined
}

/** What was read before and after some turns. Two readings that differ belong to neither release. */
export function releaseBetween(before: string, after: string | undefined) {
  return before === after ? before : `${before} → ${after ?? 'unknown'}`
}

export const isOneRelease = (release: string | undefined) => release?.includes(' → ') === false
