import { Command, CommanderError } from 'commander'
import { version } from '../../package.json' with { type: 'json' }
import type { ServePage } from './serve-page.ts'
import { start } from './start.ts'

const defaultPort = 4664
/** The backend and the chain need the two ports above the page's. */
const highestPort = 65_533
const couldNotRun = 2

/** Runs `aomi-playground` with the arguments of this process, and sets its exit status. */
export async function runCommand(servePage: ServePage) {
  const program = new Command('aomi-playground')
    .description('Smoke-test, demo and sign with Aomi Apps from the browser.')
    .version(version)
    .exitOverride()

  program
    .option(
      '--port <number>',
      'port of the page; the sandbox takes the next two (0: any free)',
      parsePort,
      defaultPort,
    )
    .option('--no-open', 'do not open the browser')
    .action((options) => start(servePage, options))

  try {
    await program.parseAsync()
  } catch (error) {
    // Commander has already printed its own errors, and ends --help by throwing too.
    if (error instanceof CommanderError && error.exitCode === 0) return
    if (!(error instanceof CommanderError))
      console.error(error instanceof Error ? error.message : error)
    process.exitCode = couldNotRun
  }
}

function parsePort(text: string) {
  if (/^\d+$/.test(text) && Number(text) <= highestPort) return Number(text)
  throw new Error(`Give --port a whole number from 1 to ${highestPort}, or 0 for any free ports.`)
}
