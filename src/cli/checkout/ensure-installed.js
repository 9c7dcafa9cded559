import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cannotRun, run } from './run.js'

/** Installs the lockfile's packages, unless exactly those versions are there already. */
export function ensureInstalled() {
  if (matchesLockfile('.')) return
  console.error('Installing dependencies, which can take a minute…')
  // No package needs its install script.
  const flags = '--ignore-scripts --include=dev --include=optional --no-audit --no-fund'
  // Under `prepare`, these would be inherited from the command that packs or installs us.
  const inherited = '--no-global --no-dry-run'
  if (run(`npm ci ${flags} ${inherited} --loglevel=error`)) return
  cannotRun('The dependencies could not be installed, so fix the npm error above and try again.')
}

export function matchesLockfile(root) {
  const { packages } = readJson(join(root, 'package-lock.json'))
  return Object.entries(packages).every(([path, locked]) => {
    if (path === '') return true
    const manifest = join(root, path, 'package.json')
    // The optional packages are mostly binaries for other platforms.
    return existsSync(manifest)
      ? readJson(manifest).version === locked.version
      : Boolean(locked.optional)
  })
}

function readJson(path) {
  return JSON.parse(readFileSync(path, 'utf8'))
}
