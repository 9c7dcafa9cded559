import type { Address } from 'viem'
import { readArguments } from '#core/backend/tool-arguments.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { indentJson } from '#core/base/indent-json.ts'
import { untilAborted } from '#core/base/until-aborted.ts'
import { findApp } from '#core/journeys/journey-app.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { defaultApp, knownApps } from './find-app.ts'
import { type BackendFlags, type CommandContext, openBackend } from './open-backend.ts'

interface CallFlags extends BackendFlags {
  tool: string
  args: string
  app?: string | undefined
  address?: Address | undefined
  json?: boolean
}

/** Runs one tool with no model. Its result alone goes to stdout, so that it can be piped. */
export async function call(flags: CallFlags, context: CommandContext): Promise<ExitStatus> {
  const { terminal, signal } = context
  const { tool, args, address: wallet } = flags
  // A typing mistake should not have to wait for a build.
  readArguments(args)
  if (wallet && flags.backendUrl) {
    throw new PlaygroundError('bad-input', "Aomi's Pipeline takes no wallet.", {
      hint: 'Leave out --address, which reaches only a plugin that is loaded with --plugin.',
    })
  }

  return openBackend(flags, context, async (opened) => {
    const { backend, guest } = opened
    if (!backend.runTool) {
      throw new PlaygroundError('unsupported', 'This protocol has no way to run one tool.', {
        hint: 'Use a backend with the Agent API, or ask for the tool with the chat command.',
      })
    }
    const named = flags.app ?? defaultApp(opened)
    const app = findApp(named, await untilAborted(knownApps(opened), signal))
    const run = await untilAborted(
      backend.runTool({ app, name: tool, args, wallet, signal }, guest.token),
      signal,
    )
    const { result, error, routes = [], durationMs } = run
    const status = error === undefined ? 'done' : 'failed'

    if (flags.json) terminal.json({ app: app.name ?? app.id, tool, status, ...run })
    else {
      if (result !== undefined) terminal.line(indentJson(result) ?? result)
      const ending = error === undefined ? `ran in ${durationMs} ms.` : `failed: ${error}`
      terminal.warn(`${terminal.inline(tool)} ${ending}`)
      if (routes.length > 0) {
        const plan = terminal.inline(routes.map((route) => route.tool).join(', '), 500)
        terminal.warn(`It suggests these calls, which were not run: ${plan}.`)
      }
    }
    return status === 'done' ? exitStatus.passed : exitStatus.failed
  })
}
