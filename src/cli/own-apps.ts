import { PlaygroundError } from '#core/base/errors.ts'
import type { App } from '#sandbox/engine/app.ts'
import { emptySlots } from '#sandbox/engine/empty-slots.ts'
import type { Plugin } from '#sandbox/plugins/plugin.ts'
import { SecretFilter } from '#sandbox/plugins/secret-filter.ts'
import { chooseProvider, type ProviderFlags } from './choose-provider.ts'
import { crateJourneys } from './journeys/crate-journeys.ts'
import type { CommandContext } from './open-backend.ts'
import { envWithoutOwnKeys } from './own-keys.ts'

export interface OwnAppFlags extends ProviderFlags {
  plugin?: string[] | undefined
  apiKey?: string | undefined
  accountToken?: string | undefined
  maxSteps?: number | undefined
  /** Rebuilds and reloads on every save. */
  watch?: boolean
  isOnlyChecked?: boolean
}

type Env = Record<string, string>

const defaultMaxSteps = 20

/** Builds and loads what `--plugin` names, in its order, for as long as `work` lasts. */
export async function withPlugins<Result>(
  { plugin: paths = [], apiKey, accountToken, watch = false, isOnlyChecked }: OwnAppFlags,
  { terminal, signal }: CommandContext,
  work: (plugins: Plugin[], env: Env) => Promise<Result>,
): Promise<Result> {
  if (paths.length === 0) return work([], {})
  const env = envWithoutOwnKeys([apiKey, accountToken])
  const { openPlugin } = await import('#sandbox/plugins/open-plugin.ts')
  const options = {
    env,
    filter: new SecretFilter(env),
    print: (line: string) => terminal.warn(line),
    watch,
    isOnlyChecked,
    signal,
  }
  const plugins: Plugin[] = []
  try {
    for (const path of paths) {
      const plugin = await openPlugin(path, options)
      const { name } = plugin.build.manifest
      const twin = paths[plugins.findIndex(({ build }) => build.manifest.name === name)]
      plugins.push(plugin)
      if (!twin) continue
      throw new PlaygroundError('bad-input', `"${twin}" and "${path}" are both the App ${name}.`, {
        hint: 'Load one of them, or rename one.',
      })
    }
    return await work(plugins, env)
  } finally {
    await Promise.all(plugins.map((plugin) => plugin.stop()))
  }
}

/** The same plugins as Apps for a sandbox, each with a model to drive it. */
export function withOwnApps<Result>(
  flags: OwnAppFlags,
  context: CommandContext,
  work: (own: App[]) => Promise<Result>,
): Promise<Result> {
  return withPlugins(flags, context, async (plugins, env) => {
    if (plugins.length === 0) return work([])
    // The AI SDK is large, and a start with no plugin must not wait for it.
    const { pluginApp } = await import('#sandbox/plugins/plugin-app.ts')
    const provider = await chooseProvider(flags, process.env)
    const { maxSteps = defaultMaxSteps } = flags
    const options = { provider, maxSteps, env }
    const apps = plugins.map((plugin, at) =>
      pluginApp(plugin, { ...options, journeys: () => crateJourneys(flags.plugin?.[at] ?? '') }),
    )
    for (const app of flags.replay ? [] : apps) {
      for (const slot of emptySlots(app)) {
        context.terminal.warn(
          `${app.name} requires the secret ${slot}, which is empty. Set that variable, or put it in --env-file.`,
        )
      }
    }
    return work(apps)
  })
}
