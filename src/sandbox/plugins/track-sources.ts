import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { sleep } from '#core/base/sleep.ts'

const pollMs = 150
/** Long enough for an editor to finish saving several files. */
const quietMs = 50

type Stamps = Map<string, number>

/**
 * Tells when files, or the Rust files in a folder, have changed since a build began. It polls,
 * which sees a save by rename, a replaced folder and a mounted volume alike.
 */
export function trackSources(first: string) {
  const paths = new Set([first])
  const read = () => new Map([...paths].flatMap(stampsOf))
  let built: Stamps = new Map()
  let beganAt = 0
  const added: string[] = []

  function isStale(): boolean {
    // The build saw the files that it brought to light, unless they were saved as it ran.
    for (const [file, stamp] of added.splice(0).flatMap(stampsOf)) {
      if (!built.has(file) && stamp <= beganAt) built.set(file, stamp)
    }
    return !areSame(read(), built)
  }

  return {
    isStale,
    add(path: string) {
      if (!paths.has(path)) added.push(path)
      paths.add(path)
    },
    beginBuild() {
      beganAt = Date.now()
      built = read()
    },
    /** Resolves once there is a change and the files are at rest, or the signal aborts. */
    async changed(signal: AbortSignal) {
      while (!signal.aborted && !isStale()) await sleep(pollMs, signal)
      let seen = read()
      for (let before = built; !signal.aborted && !areSame(seen, before); seen = read()) {
        before = seen
        await sleep(quietMs, signal)
      }
    },
  }
}

function stampsOf(path: string): [string, number][] {
  try {
    const stats = statSync(path)
    // Unlike the time of modification, this moves when an older file is put in its place.
    if (!stats.isDirectory()) return [[path, stats.ctimeMs]]
    return readdirSync(path, { withFileTypes: true })
      .filter(({ name }) => !/^(\.|target$|node_modules$)/.test(name))
      .filter((entry) => entry.isDirectory() || entry.name.endsWith('.rs'))
      .flatMap(({ name }) => stampsOf(join(path, name)))
  } catch {
    // Not there, for now.
    return []
  }
}

function areSame(a: Stamps, b: Stamps): boolean {
  return a.size === b.size && [...a].every(([file, stamp]) => b.get(file) === stamp)
}
