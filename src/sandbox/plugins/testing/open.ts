import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { buildCrate } from '../build-crate.ts'
import { openPlugin } from '../open-plugin.ts'
import { SecretFilter } from '../secret-filter.ts'
import { cargoEnv, faultsCrate } from './crates.ts'

const never = new AbortController().signal

export const buildFaults = () =>
  buildCrate(
    faultsCrate,
    { env: cargoEnv, filter: new SecretFilter({}), print() {}, signal: never, timeoutMs: 0 },
    () => {},
  )

/** Opens a plugin until the test ends. */
export async function open(path, options = {}) {
  const printed = []
  const print = (line) => printed.push(line)
  const plugin = await openPlugin(path, {
    env: cargoEnv,
    watch: false,
    print,
    signal: never,
    ...options,
  })
  onTestFinished(() => plugin.stop())
  const call = (name, request = {}, build = plugin.build) =>
    build.call({
      name,
      args: '{}',
      sessionId: 'thread',
      callId: 'call',
      stateAttributes: {},
      secrets: {},
      signal: never,
      ...request,
    })
  const value = async (name, request = {}) => JSON.parse((await call(name, request)).json)
  return { plugin, printed, call, value }
}

/** A folder with a space in its name, and a build of its own, until the test ends. */
export function scratch(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'my apps ')))
  onTestFinished(() => rmSync(root, { recursive: true, maxRetries: 3 }))
  const at = (path) => join(root, path)
  const write = (path, text) => {
    mkdirSync(dirname(at(path)), { recursive: true })
    writeFileSync(at(path), text)
  }
  for (const [path, text] of Object.entries(files)) write(path, text)
  return {
    at,
    write,
    env: { ...cargoEnv, CARGO_TARGET_DIR: at('built') },
    edit: (path, from, to) => write(path, readFileSync(at(path), 'utf8').replace(from, to)),
    copyFaults: (to) => cpSync(faultsCrate, at(to), { recursive: true }),
  }
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0)
    // Where nothing reaps orphans, one that has ended stays listed.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}
