import { appReference } from '#core/backend/apps.ts'
import { readPluginRelease } from '#core/backend/read-release.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { type BackendFlags, type CommandContext, openBackend } from './open-backend.ts'

/** Lists a backend's Apps, each under the name that `--app` takes. */
export function apps(
  flags: BackendFlags & { json?: boolean },
  context: CommandContext,
): Promise<ExitStatus> {
  const { terminal, signal } = context
  return openBackend(flags, context, async (opened) => {
    const { backend, guest } = opened
    const listed = await untilAborted(backend.listApps(guest.token), signal)
    for (const app of listed) app.release ??= await readPluginRelease(opened, app)
    if (flags.json) {
      const described = listed.map(({ raw: _raw, ...app }) => app)
      terminal.json({ backendUrl: backend.url, protocol: backend.protocol, apps: described })
      return exitStatus.passed
    }

    const names = listed.map((app) => terminal.inline(appReference(app, listed)))
    const width = names.reduce((widest, name) => Math.max(widest, name.length), 0)
    for (const [index, { label, name, release, isPrivate, status }] of listed.entries()) {
      const notes = [
        release && `release ${release}`,
        isPrivate && 'private',
        status !== 'ready' && status,
      ].filter(Boolean)
      const about = `${label ?? name}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
      terminal.line(`${names[index]?.padEnd(width)}  ${terminal.inline(about)}`)
    }
    if (listed.length === 0) terminal.warn('The backend lists no Apps.')
    if (!backend.abilities.listsApps) terminal.warn('An App that is not listed may still answer.')
    return exitStatus.passed
  })
}
