import { readFile } from 'node:fs/promises'
import { parseEnv } from 'node:util'
import { decodeFile } from '#core/decode-file.ts'
import { messageOf, PlaygroundError } from '#core/errors.ts'
import type { App } from '#sandbox/engine/app.ts'
import { ownProviderKey, providers } from '#sandbox/model/providers.ts'
import type { Plugin } from '#sandbox/plugins/plugin.ts'
import { chooseProvider, type ProviderFlags } from './choose-provider.ts'
import type { CommandContext } from './open-backend.ts'

export interface OwnAppFlags extends ProviderFlags {
  plugin?: string[] | undefined
  envFile?: string | undefined
  maxSteps?: number | undefined
  /** Rebuilds and reloads on every save. */
  watch?: boolean
}

import { isKeyVariable } from './smoke-keys.ts'

type Env = Record<string, string>

const defaultMaxSteps = 20
const modelKeys = [
  ...Object.values(providers).map(({ keyVariable }) => keyVariable),
  ownProviderKey,
]

/** A variable that is already set wins over the file, as it does for Node and for Aomi's runner. */
async function readEnv(envFile: string | undefined): Promise<Env> {
  if (!envFile) return process.env as Env
  const bytes = await readFile(envFile).catch((cause) => {
    throw new PlaygroundError('bad-input', `"${envFile}" cannot be read.`, {
      hint: 'Give --env-file a file of NAME=value lines.',
      detail: messageOf(cause),
    })
  })
  return { ...parseEnv(decodeFile(bytes, envFile)), ...process.env } as Env
}

/** Build scripts and the plugin get no model key, under its own name or any other, and no App's own key. */
function withoutModelKeys(env: Env): Env {
  // A local server takes any word for a key, and one such as "none" may stand in other values too.
  const keys = modelKeys
    .flatMap((name) => env[name]?.trim() ?? [])
    .filter(({ length }) => length >= 8)
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) =>
        !modelKeys.includes(name.toUpperCase()) &&
        !isKeyVariable(name) &&
        !keys.some((key) => value.includes(key)),
    ),
  )
}

/** Builds and loads what `--plugin` names, in its order, for as long as `work` lasts. */
export async function withPlugins<Result>(
  { plugin: paths = [], envFile, watch = false }: OwnAppFlags,
  { terminal, signal }: CommandContext,
  work: (plugins: Plugin[], env: Env) => Promise<Result>,
): Promise<Result> {
  if (paths.length === 0) return work([], {})
  const env = await readEnv(envFile)
  for (const name of modelKeys) terminal.hide(env[name])
  const { openPlugin } = await import('#sandbox/plugins/open-plugin.ts')
  const options = {
    env: withoutModelKeys(env),
    print: (line: string) => terminal.warn(line),
    watch,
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
    const provider = await chooseProvider(flags, env)
    const { maxSteps = defaultMaxSteps } = flags
    const options = { provider, maxSteps, env: withoutModelKeys(env) }
    return work(plugins.map((plugin) => pluginApp(plugin, options)))
  })
}
