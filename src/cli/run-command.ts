import { Command, CommanderError } from 'commander'
import { version } from '../../package.json' with { type: 'json' }
import { apps } from './apps.ts'
import { call } from './call.ts'
import { chat } from './chat.ts'
import { check } from './check-files.ts'
import { copyExamples } from './copy-examples.ts'
import { exitStatus } from './exit-status.ts'
import { explainError } from './explain-error.ts'
import {
  addBackendFlags,
  addCallFlags,
  addChatFlags,
  addModelFlags,
  addPluginFlags,
  addSmokeFlags,
  addStartFlags,
  addTestFlags,
} from './flags.ts'
import { formatHelp } from './format-help.ts'
import { ownKeys } from './own-keys.ts'
import { runToExit } from './run-to-exit.ts'
import type { ServePage } from './serve-page.ts'
import { smoke } from './smoke.ts'
import { start } from './start.ts'
import { Terminal } from './terminal.ts'
import { testJourneys } from './test-journeys.ts'

/** A real turn can take seven minutes. Journeys have a limit for each turn in place of this. */
const timeoutSeconds = 600

const addOwnAppFlags = (command: Command) => addModelFlags(addPluginFlags(command))

/** Aomi's own smoke test names no command. */
function withCommand(args: string[]): string[] {
  const isChat = args.some((arg) => /^--(prompt|backend-url|app)(=|$)/.test(arg))
  return isChat && args[0]?.startsWith('-') ? ['chat', ...args] : args
}

/** Runs `aomi-playground` with the arguments of this process, and sets its exit status. */
export async function runCommand(servePage: ServePage, examplesDir: string) {
  // A reader such as `head` may leave before the help ends. `runToExit` also stops its command.
  for (const output of [process.stdout, process.stderr]) {
    output.on('error', (error) => {
      if (error.code !== 'EPIPE') process.exitCode = exitStatus.couldNotRun
    })
  }
  const terminal = new Terminal(process)
  const hideKeys = () => {
    for (const key of ownKeys()) terminal.hide(key)
  }
  hideKeys()
  const program = new Command('aomi-playground')
    .description('Try, test, demo and sign with Aomi Apps. With no command, opens the page.')
    .version(version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .configureHelp({ formatHelp })
    .enablePositionalOptions()
    .exitOverride()
    // By then, --env-file may have brought more.
    .hook('preAction', hideKeys)
    .configureOutput({
      // The value of a mistyped flag may be a key.
      outputError: (text) => terminal.warn(text.replace(/(option '[^=\s]*)=.*'/s, "$1'").trimEnd()),
    })

  addOwnAppFlags(addStartFlags(program)).action((flags) => start(servePage, flags, terminal))
  // Flags before a command would be taken for the page's, and ignored.
  program.hook('preSubcommand', (_program, command) => {
    const sources = program.options.map((flag) =>
      program.getOptionValueSource(flag.attributeName()),
    )
    if (sources.includes('cli')) throw new Error(`Put the flags after "${command.name()}".`)
  })

  addBackendFlags(addOwnAppFlags(addChatFlags(program.command('chat'))), timeoutSeconds)
    .description('send one prompt, and show what the App says and stages')
    .action((flags) => runToExit(chat, flags, terminal))

  addBackendFlags(addOwnAppFlags(addTestFlags(program.command('test'))))
    .description('run journeys: conversations with checks')
    .argument('<paths...>', 'files, or folders with test.json, *.test.json or tests/*.json')
    .action((paths, flags) => runToExit(testJourneys, { ...flags, paths }, terminal))

  addBackendFlags(addOwnAppFlags(addSmokeFlags(program.command('smoke'))))
    .description('ask each App one harmless prompt')
    .argument('[apps...]', 'names or ids (default: every listed App, or the plugins)')
    .action((names, flags) => runToExit(smoke, { ...flags, names }, terminal))

  addPluginFlags(program.command('check'))
    .description("check journeys and an App's crate, with no backend")
    .argument('[paths...]', "files or folders (default: the plugin's folder)")
    .option('--style', 'list the notes on style, which are otherwise counted')
    .option('--json', 'print one JSON object')
    .action((paths, flags) => runToExit(check, { ...flags, paths }, terminal))

  addBackendFlags(addPluginFlags(addCallFlags(program.command('call'))), timeoutSeconds)
    .description("run one of an App's tools, with no model")
    .action((tool, flags) => runToExit(call, { ...flags, tool }, terminal))

  addBackendFlags(addPluginFlags(program.command('apps')), timeoutSeconds)
    .description("list a backend's Apps")
    .action((flags) => runToExit(apps, flags, terminal))

  program
    .command('examples')
    .description("copy the sample Apps' journeys into a folder")
    .argument('[folder]', 'where to put them', 'journeys')
    .action((to) => copyExamples({ from: examplesDir, to }, terminal))

  try {
    await program.parseAsync(withCommand(process.argv.slice(2)), { from: 'user' })
  } catch (error) {
    // Commander has already printed its own errors, and ends --help by throwing too.
    if (error instanceof CommanderError && error.exitCode === 0) return
    if (!(error instanceof CommanderError)) explainError(error, terminal)
    process.exitCode = exitStatus.couldNotRun
  }
}
