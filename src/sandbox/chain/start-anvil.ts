import { execFile, spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'
import { hasCode, messageOf, PlaygroundError } from '#core/base/errors.ts'
import { openSource, type Source } from './open-source.ts'
import { relaySource } from './relay-source.ts'

// A process killed with SIGKILL runs no handlers, but its pipes close. This go-between ends anvil
// when its own stdin closes, and so covers every way that the sandbox can exit.
const supervisor = `
const [binary, ...args] = process.argv.slice(1)
const anvil = require('node:child_process').spawn(binary, args, {
  stdio: ['ignore', 'inherit', 'inherit'],
  windowsHide: true,
})
const stop = () => anvil.kill('SIGKILL')
anvil.on('exit', () => process.exit())
process.stdin.on('close', stop).resume()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop)
`

/** Foundry's own npm wrapper hides failures and leaks the process, so we run the binary. */
export async function anvilBinary() {
  const arch = process.arch === 'x64' ? 'amd64' : process.arch
  const file = process.platform === 'win32' ? 'anvil.exe' : 'anvil'
  try {
    const binary = createRequire(import.meta.url).resolve(
      `@foundry-rs/anvil-${process.platform}-${arch}/bin/${file}`,
    )
    // npm also installs it where it cannot run, such as beside another C library.
    await promisify(execFile)(binary, ['--version'], { windowsHide: true })
    return binary
  } catch (cause) {
    throw new PlaygroundError(
      'no-anvil',
      `The sandbox and forks need anvil, which is missing or does not run here (${process.platform} ${process.arch}).`,
      {
        hint: 'Use a backend of your own with no fork, or reinstall with optional dependencies on macOS, glibc Linux or x64 Windows.',
        cause,
      },
    )
  }
}

/** Starts an empty chain, with no unlocked accounts, on a random loopback port. */
export function startAnvil(chainId: number) {
  return launch([`--chain-id=${chainId}`])
}

/** Starts a fork, which only reads its source, and does so through a relay of ours. */
export async function startFork(from: string | Source, signal?: AbortSignal) {
  const source = typeof from === 'string' ? openSource(from) : from
  const relay = await relaySource(source)
  // Named by an alias, the way into the relay stays out of the process list.
  const env = {
    FOUNDRY_RPC_ENDPOINTS: `{source="${relay.url}"}`,
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
  }
  const flags = [
    `--fork-url=source${source.block === undefined ? '' : `@${source.block}`}`,
    // The cache on disk goes by chain id and block number, which local chains share.
    '--no-storage-caching',
    // The relay does the waiting.
    ...['--retries=0', '--no-rate-limit', '--timeout=90000'],
  ]
  const { sourceFailed } = relay
  try {
    const anvil = await launch(flags, env, signal)
    void anvil.died.then(relay.stop)
    return { ...anvil, sourceFailed, stop: () => anvil.stop().then(relay.stop) }
  } catch (cause) {
    await relay.stop()
    signal?.throwIfAborted()
    if (hasCode(cause, 'no-anvil')) throw cause
    throw new PlaygroundError('chain', 'The chain could not be forked.', {
      hint: 'Check that --fork-url is a JSON-RPC endpoint that answers.',
      detail: messageOf(sourceFailed.reason ?? cause).slice(0, 2000),
    })
  }
}

async function launch(chainFlags: string[], env = {}, signal?: AbortSignal) {
  const flags = [...'--host 127.0.0.1 --port 0 --no-cors --accounts 0'.split(' '), ...chainFlags]
  const binary = await anvilBinary()
  signal?.throwIfAborted()
  const child = spawn(process.execPath, ['-e', supervisor, binary, ...flags], {
    // Away from any foundry.toml or .env of the user's, which anvil would read.
    cwd: dirname(binary),
    env: { ...process.env, ...env },
  })
  const end = () => child.stdin.destroy()
  signal?.addEventListener('abort', end)
  const closed = new Promise<void>((resolve) => child.on('close', () => resolve()))
  let complaint = ''
  child.stderr.on('data', (chunk) => {
    if (complaint.length < 20_000) complaint += chunk
  })
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      const address = /^Listening on (\S+)/.exec(line)?.[1]
      if (address) resolve(`http://${address}`)
    })
    child.on('error', reject)
    closed.then(() => reject(new Error(`anvil did not start. ${complaint}`.trim())))
  }).finally(() => signal?.removeEventListener('abort', end))
  let isWanted = true
  return {
    url,
    /** Resolves only if anvil ends without being asked to. */
    died: new Promise<void>((resolve) => closed.then(() => isWanted && resolve())),
    async stop() {
      isWanted = false
      end()
      await closed
    },
  }
}
