import { setMaxListeners } from 'node:events'
import { PlaygroundError } from '#core/base/errors.ts'
import { type ExitStatus, exitStatus } from './exit-status.ts'
import { causeOf, describeError, explainError } from './explain-error.ts'
import type { CommandContext } from './open-backend.ts'
import type { Terminal } from './terminal.ts'

/** Runs a command that ends by itself, and then ends the process with its status. */
export async function runToExit<Flags extends { timeout?: number; json?: boolean }>(
  command: (flags: Flags, context: CommandContext) => Promise<ExitStatus>,
  flags: Flags,
  terminal: Terminal,
): Promise<never> {
  const stopping = new AbortController()
  const { signal } = stopping
  // Every run under way listens, and Node warns past ten.
  setMaxListeners(0, signal)
  const stop = (message: string, hint: string) =>
    stopping.abort(new PlaygroundError('unexpected', message, { hint }))
  const outputs = [process.stdout, process.stderr]
  let isPipeClosed = false

  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => stop('Stopped.', 'Nothing was signed.'))
  }
  for (const output of outputs) {
    output.on('error', () => {
      isPipeClosed = true
      stopping.abort()
    })
  }
  if (flags.timeout)
    setTimeout(
      () => stop(`No result within ${flags.timeout} s.`, 'Allow longer with --timeout.'),
      flags.timeout * 1000,
    )

  const status = await command(flags, { terminal, signal }).catch((caught) => {
    const error = causeOf(caught, signal)
    if (!isPipeClosed) {
      if (flags.json) terminal.json({ error: describeError(error) })
      else explainError(error, terminal)
    }
    return exitStatus.couldNotRun
  })
  terminal.endLine()
  // A request to a silent backend would keep the process alive. Output is drained first.
  await Promise.all(outputs.map((output) => new Promise((done) => output.write('', done))))
  process.exit(status)
}
