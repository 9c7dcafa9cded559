import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cannotRun, run } from './run.js'

const inputs = [
  'src',
  'public',
  'index.html',
  'vite.config.ts',
  'tsconfig.json',
  'package.json',
  'package-lock.json',
]
const stamp = 'dist/sources.sha256'
const outputs = [stamp, 'dist/page/index.html', 'dist/cli/main.js']

/** Builds the page and the command, unless `dist` was built from these very sources. */
export function ensureBuilt() {
  const sources = hashSources('.')
  if (outputs.every(existsSync) && readFileSync(stamp, 'utf8') === sources) return
  console.error('Building the playground…')
  rmSync(stamp, { force: true })
  if (!run('npm run -s build', { env: { ...process.env, NODE_ENV: 'production' } })) {
    cannotRun('The build failed, so fix the error above and try again.')
  }
  writeFileSync(stamp, sources)
}

/** Hashes contents, because git and archives do not keep modification times. */
export function hashSources(root) {
  const hash = createHash('sha256')
  const add = (path) => {
    const file = join(root, path)
    if (/\.test\.ts$|[\\/]testing$/.test(path) || !existsSync(file)) return
    if (!statSync(file).isDirectory()) hash.update(`${path}\0`).update(readFileSync(file))
    else for (const name of readdirSync(file).sort()) add(join(path, name))
  }
  inputs.forEach(add)
  return hash.digest('hex')
}
