import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { stripVTControlCharacters } from 'node:util'
import { PlaygroundError } from '#core/base/errors.ts'
import type { LoadOptions } from './plugin.ts'
import { ownGroup } from './process-group.ts'
import { readLines } from './read-lines.ts'

const notFound = 127

// However we end, this go-between's stdin closes, and it ends cargo and its compilers.
const supervisor = `
const cargo = require('node:child_process').spawn('cargo', process.argv.slice(1), {
  stdio: ['ignore', 'inherit', 'inherit'],
  windowsHide: true,
})
cargo.on('error', () => process.exit(${notFound}))
cargo.on('exit', (status) => process.exit(status ?? 1))
process.stdin.resume().on('close', () => {
  if (process.platform === 'win32') cargo.kill()
  else process.kill(-process.pid, 'SIGKILL')
})
`

const progress = /^\s+(Blocking|Updating|Downloading|Downloaded|Locking|Adding|Compiling|Finished) /

/** Runs in the crate's folder, where rustup and cargo look for its toolchain and settings. */
export async function runCargo(cwd: string, args: string[], options: LoadOptions) {
  const { env, filter, print, signal } = options
  signal.throwIfAborted()
  const child = spawn(process.execPath, ['-e', supervisor, ...args], { ...ownGroup, cwd, env })
  const end = () => child.stdin.destroy()
  signal.addEventListener('abort', end)
  const complaints: string[] = []
  readLines(child.stderr, (styled) => {
    const line = filter.output(stripVTControlCharacters(styled))
    if (!progress.test(line)) complaints.push(line)
    // A first build takes minutes, and in silence would look like a hang.
    if (/^\s+(Blocking .* build|Updating |Downloading crates|Compiling )|^info: /.test(line))
      print(line.trim())
  })
  const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]).finally(
    () => signal.removeEventListener('abort', end),
  )
  signal.throwIfAborted()
  if (status === notFound) {
    throw new PlaygroundError(
      'unsupported',
      'Building a crate needs cargo, which is not on the PATH.',
      {
        hint: 'Install Rust from https://rustup.rs, or give --plugin a library that is already built.',
      },
    )
  }
  return { ok: status === 0, stdout, stderr: complaints.join('\n').trim() }
}
