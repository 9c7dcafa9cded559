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
import { ownKeys } from './own-keys.ts'
import { runToExit } from './run-to-exit.ts'
import type { ServePage } from './serve-page.ts'
import { smoke } from './smoke.ts'
import { start } from './start.ts'
import { Terminal } from './terminal.ts'
import { testJourneys } from './test-journeys.ts'

const examples: Record<string, string[]> = {
  start: ['', '--plugin ../my-app', '--protocol june', '--proxy https://backend.example'],
  apps: ['apps', 'apps --backend-url https://backend.example --json'],
  chat: [
    'chat --app swap --prompt "Swap 100 USDC for WETH"',
    '--backend-url https://backend.example --app my-app --prompt "What can you do?"',
  ],
  call: [`call get_price --plugin ../my-app --args '{"coin":"eth"}'`],
  examples: ['examples && aomi-playground test journeys'],
  check: ['check apps/my-app', 'check --plugin apps/my-app'],
  smoke: ['smoke swap vaults', 'smoke --backend-url https://backend.example --junit smoke.xml'],
  test: [
    'test ../my-app --provider-url http://127.0.0.1:8080/v1',
    'test apps/my-app --record',
    'test apps/my-app --replay --junit report.xml',
    'test swap.test.json --app swap --repeat 5 --html report.html',
    'test apps/my-app --backend-url https://backend.example --expect-release v2 --baseline v1.json',
  ],
}

/** A real turn can take seven minutes. Journeys have a limit for each turn in place of this. */
const timeoutSeconds = 600

const addOwnAppFlags = (command: Command) => addModelFlags(addPluginFlags(command))

function helpWith(lines: string[]) {
  return [
    '\nExamples:',
    ...lines.map((line) => `  aomi-playground ${line}`.trimEnd()),
    '\nExit status: 0 passed, 1 a check failed, 2 could not run or could not be judged.',
  ].join('\n')
}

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
    .description('Smoke-test, demo and sign with Aomi Apps. With no command, starts the page.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    // By then, --env-file may have brought more.
    .hook('preAction', hideKeys)
    .configureOutput({
      // The value of a mistyped flag may be a key.
      outputError: (text) => terminal.warn(text.replace(/(option '[^=\s]*)=.*'/s, "$1'").trimEnd()),
    })

  addOwnAppFlags(addStartFlags(program))
    .addHelpText('after', helpWith(Object.values(examples).flat()))
    .action((flags) => start(servePage, flags, terminal))
  // Flags before a command would be taken for the page's, and ignored.
  program.hook('preSubcommand', (_program, command) => {
    const sources = program.options.map((flag) =>
      program.getOptionValueSource(flag.attributeName()),
    )
    if (sources.includes('cli')) throw new Error(`Put the flags after "${command.name()}".`)
  })

  addBackendFlags(addPluginFlags(program.command('apps')), timeoutSeconds)
    .description("list a backend's Apps")

    .action((flags) => runToExit(apps, flags, terminal))

  addBackendFlags(addOwnAppFlags(addChatFlags(program.command('chat'))), timeoutSeconds)
    .description('send one prompt; show the answer, the tool calls and what was staged')

    .action((flags) => runToExit(chat, flags, terminal))

  addBackendFlags(addPluginFlags(addCallFlags(program.command('call'))), timeoutSeconds)
    .description("run one of an App's tools, with no model")

    .action((tool, flags) => runToExit(call, { ...flags, tool }, terminal))

  program
    .command('examples')
    .description("copy the journeys of the sandbox's Apps into a folder")
    .argument('[folder]', 'where to put them', 'journeys')

    .action((to) => copyExamples({ from: examplesDir, to }, terminal))

  addPluginFlags(program.command('check'))
    .description("validate journeys and an App's crate and manifests, with no backend")
    .argument('[paths...]', "files or folders (default: the plugin's folder)")
    .option('--style', 'list the notes on style')
    .option('--json', 'print one JSON object')

    .action((paths, flags) => runToExit(check, { ...flags, paths }, terminal))

  addBackendFlags(addOwnAppFlags(addTestFlags(program.command('test'))))
    .description('run journeys against an App')
    .argument('<paths...>', 'files, or folders with test.json, *.test.json or tests/*.json')

    .action((paths, flags) => runToExit(testJourneys, { ...flags, paths }, terminal))

  addBackendFlags(addOwnAppFlags(addSmokeFlags(program.command('smoke'))))
    .description('ask each App one harmless prompt; its own key is AOMI_API_KEY_<NAME>')
    .argument('[apps...]', 'names or ids (default: every listed App, or the plugins)')

    .action((names, flags) => runToExit(smoke, { ...flags, names }, terminal))

  for (const command of program.commands)
    command.addHelpText('after', helpWith(examples[command.name()] ?? []))

  try {
    await program.parseAsync(withCommand(process.argv.slice(2)), { from: 'user' })
  } catch (error) {
    // Commander has already printed its own errors, and ends --help by throwing too.
    if (error instanceof CommanderError && error.exitCode === 0) return
    if (!(error instanceof CommanderError)) explainError(error, terminal)
    process.exitCode = exitStatus.couldNotRun
  }
}
