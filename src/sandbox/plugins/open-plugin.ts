import { createHash } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { badInput, messageOf, PlaygroundError, toPlaygroundError } from '#core/base/errors.ts'
import { plural } from '#core/base/format.ts'
import type { PluginStatus } from '#core/base/sandbox-info.ts'
import { buildCrate } from './build-crate.ts'
import { describeCrate, openingOf } from './describe-crate.ts'
import { locatePlugin } from './locate-plugin.ts'
import { loadNative } from './native/load-native.ts'
import type { Build, BuiltFile, LoadOptions, Plugin } from './plugin.ts'
import { SecretFilter } from './secret-filter.ts'
import { trackSources } from './track-sources.ts'

type Options = Omit<LoadOptions, 'timeoutMs' | 'filter'> & {
  watch: boolean
  toolTimeoutMs?: number
  /** Plugins that share an environment share one, since each can read the other's slots. */
  filter?: SecretFilter
}

/**
 * Loads a built library, or builds a crate's folder and loads that. With `watch`, it does so again
 * on each change. The signal stops it as `stop` does, ending the calls under way.
 */
export async function openPlugin(path: string, given: Options): Promise<Plugin> {
  const {
    env,
    print,
    watch,
    filter = new SecretFilter(env),
    toolTimeoutMs: timeoutMs = 120_000,
  } = given
  const place = await locatePlugin(path)
  given.signal.throwIfAborted()
  const stopping = new AbortController()
  const { signal } = stopping
  setMaxListeners(0, signal)
  const abort = () => stopping.abort(given.signal.reason)
  const options = { env, filter, print, signal, timeoutMs, isOnlyChecked: given.isOnlyChecked }
  const sources = trackSources('crate' in place ? join(place.crate, 'Cargo.toml') : place.library)

  async function make(): Promise<BuiltFile> {
    sources.beginBuild()
    if ('library' in place) return readBuilt(place.library)
    print(`Building ${basename(place.crate)}…`)
    return readBuilt(await buildCrate(place.crate, options, sources.add))
  }

  let build: Build
  given.signal.addEventListener('abort', abort)
  try {
    build = await loadNative(await make(), options)
  } catch (error) {
    given.signal.removeEventListener('abort', abort)
    throw error
  }
  const { name } = build.manifest
  const announce = ({ manifest: { version, tools } }: Build) =>
    print(`Loaded ${name} ${version}, with ${plural(tools.length, 'tool')}.`)
  announce(build)

  let status: PluginStatus = { state: 'loaded' }
  let closing: Promise<unknown> = Promise.resolve()
  const listeners = new Set<() => void>()
  function setStatus(next: PluginStatus) {
    status = next
    for (const listener of listeners) listener()
  }

  async function reload() {
    const file = await make()
    // The same library keeps its process, and so what it holds in memory.
    if (file.id === build.id) return
    const next = await loadNative(file, options)
    if (next.manifest.name !== name) {
      await next.close()
      const message = `The App's name changed from ${name} to ${next.manifest.name}.`
      throw new PlaygroundError('bad-input', message, {
        hint: 'Restart the playground to load it under its new name.',
      })
    }
    closing = Promise.all([closing, build.close()])
    build = next
  }

  async function reloadOnChange() {
    for (await sources.changed(signal); !signal.aborted; await sources.changed(signal)) {
      setStatus({ state: 'building' })
      try {
        await reload()
        announce(build)
        setStatus({ state: 'loaded' })
      } catch (error) {
        if (signal.aborted) return
        const { message, hint, detail } = toPlaygroundError(error)
        for (const line of detail?.split('\n') ?? []) print(line)
        print(`${message} ${hint} The last good build goes on serving.`)
        setStatus({ state: 'failed', message: `${message} ${hint}`, output: detail })
      }
    }
  }
  const watching = watch && reloadOnChange()

  return {
    description: 'crate' in place ? await describeCrate(place.crate) : undefined,
    opening: 'crate' in place ? await openingOf(place.crate) : undefined,
    get build() {
      return build
    },
    get status(): PluginStatus {
      // A save counts from the moment that it is made, though the watcher has yet to see it.
      const isDue = watch && status.state !== 'building' && sources.isStale()
      return isDue ? { state: 'building' } : status
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    async stop() {
      given.signal.removeEventListener('abort', abort)
      stopping.abort()
      await watching
      await Promise.all([closing, build.close()])
    },
  }
}

async function readBuilt(path: string): Promise<BuiltFile> {
  const bytes = await readFile(path).catch((cause) => {
    const hint = 'Build it again, and check that you may read it.'
    throw badInput(`Cannot read ${path}.`, hint, messageOf(cause))
  })
  return { id: createHash('sha256').update(bytes).digest('hex').slice(0, 12), path, bytes }
}
