import { type Command, Option } from 'commander'
import { parseUnits } from 'viem'
import { hasWrongChecksum, parseAddress, wrongChecksum } from '#core/base/address.ts'
import { normaliseBackendUrl } from '#core/base/backend-url.ts'
import { parseRegistryChoice, publicRegistry } from '#core/evm/descriptors/registry-url.ts'
import { defaultModelTimeoutSeconds, providers } from '#sandbox/model/providers.ts'
import { sandboxProtocols } from '#sandbox/protocols.ts'
import { modelHeading } from './help-pages.ts'
import { loadEnvFile } from './load-env-file.ts'

/** The backend and the chain need the two ports above the page's. */
const highestPort = 65_533

function wholeNumber(lowest: number, highest: number, advice: string) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= lowest && Number(text) <= highest) return Number(text)
    throw new Error(advice)
  }
}

const upTo = (highest: number, flag: string) =>
  wholeNumber(1, highest, `Give ${flag} a whole number from 1 to ${highest}.`)

/** An unset shell variable must not pass for a choice of the default. */
function someText(flag: string) {
  return (text: string) => {
    if (text.trim()) return text
    throw new Error(`Give ${flag} some text.`)
  }
}

function addressFlag(text: string) {
  const address = parseAddress(text)
  if (address) return address
  if (hasWrongChecksum(text)) throw new Error(`Check --address. ${wrongChecksum}.`)
  throw new Error('Give --address 0x and 40 hex digits.')
}

/** In billionths of a dollar, as a step's cost is. */
function parseDollars(text: string) {
  const cost = /^(?=\.?\d)\d{0,6}(\.\d{1,9})?$/.test(text) ? parseUnits(text, 9) : 0n
  if (cost > 0n) return cost
  throw new Error('Give --max-cost a number of US dollars above 0, such as 0.50.')
}

function addModels(text: string, earlier: string[] = []) {
  const names = text.split(',').map((name) => someText('--model')(name).trim())
  return [...new Set([...earlier, ...names])]
}

/** The error does not quote the URL, which often holds a key. */
function addForkUrl(text: string, earlier: string[] = []) {
  if (/^(https?|wss?):\/\/\S+$/.test(text) && URL.canParse(text)) return [...earlier, text]
  throw new Error("Give --fork-url a chain's RPC URL, starting with https://, http:// or wss://.")
}

function parseProviderUrl(text: string) {
  const url = URL.canParse(text) ? new URL(text) : undefined
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new Error(
      'Give --provider-url an address such as http://127.0.0.1:8080/v1. A key goes in AOMI_PROVIDER_KEY.',
    )
  }
  // llama.cpp and Ollama print their bare address, and both serve the API under /v1.
  return url.origin + (url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1')
}

/** Where the chain is the sandbox's own, and so cannot go with another backend. */
function forkOption() {
  return new Option(
    '--fork-url <url>',
    "run the sandbox on a fork of this RPC's chain; repeat it for each chain",
  )
    .argParser(addForkUrl)
    .conflicts('backendUrl')
}

function descriptorsOption() {
  const about = 'the registry of ERC-7730 descriptors, which put calls into words, or off'
  return new Option('--descriptors <url>', about)
    .default(publicRegistry, 'the public one')
    .env('AOMI_DESCRIPTORS')
    .argParser(parseRegistryChoice)
}

function expectReleaseOption() {
  const about = 'first wait for this release to be live, up to --timeout or else ten minutes'
  return new Option('--expect-release <tag>', about).argParser((text) =>
    someText('--expect-release')(text).trim(),
  )
}

function protocolOption(description: string) {
  return new Option('--protocol <name>', description).choices(sandboxProtocols)
}

export function addPluginFlags(command: Command): Command {
  const addPath = (text: string, earlier: string[] = []) => [...earlier, someText('--plugin')(text)]
  return command
    .option(
      '--plugin <path>',
      "your own App: a crate's folder or a built library; repeatable",
      addPath,
    )
    .option(
      '--env-file <file>',
      "a file of variables, such as keys and your App's secrets",
      // Read as the flag is parsed, which is before other flags fall back on their variables.
      (file) => loadEnvFile(someText('--env-file')(file)),
    )
}

export function addModelFlags(command: Command): Command {
  const provider = new Option(
    '--provider <name>',
    'whose model drives your App (default: the first with a key)',
  )
  return command
    .optionsGroup(modelHeading)
    .addOption(provider.choices(Object.keys(providers)).conflicts('providerUrl'))
    .option(
      '--provider-url <url>',
      "or any server with OpenAI's chat completions; its key, if any, is AOMI_PROVIDER_KEY",
      parseProviderUrl,
    )
    .option(
      '--max-steps <number>',
      'how often a turn may ask the model (default: 20)',
      upTo(1000, '--max-steps'),
    )
    .option(
      '--model-timeout <seconds>',
      `how long a model may send nothing (default: ${defaultModelTimeoutSeconds})`,
      wholeNumber(1, 86_400, 'Give --model-timeout a whole number of seconds from 1 to 86400.'),
    )
    .optionsGroup('')
}

export function addStartFlags(command: Command): Command {
  const advice = `Give --port a whole number from 1 to ${highestPort}, or 0 for any free ports.`
  return command
    .option(
      '--port <number>',
      'port of the page; the sandbox takes the next two (0: any free)',
      wholeNumber(0, highestPort, advice),
      4664,
    )
    .option('--model <names>', 'models to offer for your App; repeat it, or use commas', addModels)
    .option('--no-open', 'do not open the browser')
    .addOption(protocolOption('what the sandbox speaks').default('g2'))
    .addOption(forkOption())
    .addOption(descriptorsOption())
    .option(
      '--proxy <url>',
      'reach a backend whose CORS refuses the page, through a proxy on the fourth port',
      normaliseBackendUrl,
    )
}

export function addBackendFlags(command: Command, defaultTimeout?: number): Command {
  return command
    .option('--backend-url <url>', 'the backend (default: a new sandbox)', normaliseBackendUrl)
    .addOption(
      new Option(
        '--api-key <key>',
        'the key of a private App; the variable keeps it out of the process list',
      ).env('AOMI_API_KEY'),
    )
    .addOption(protocolOption('skip detection; without a URL, what the sandbox speaks'))
    .option(
      '--timeout <seconds>',
      `a limit for the whole command${defaultTimeout ? '' : ' (default: none; each turn has its own)'}`,
      wholeNumber(1, 86_400, 'Give --timeout a whole number of seconds from 1 to 86400.'),
      defaultTimeout,
    )
    .option('--json', 'print one JSON object at the end')
}

export function addChatFlags(command: Command): Command {
  return command
    .requiredOption('--prompt <text>', 'the message to send', someText('--prompt'))
    .option(
      '--app <name>',
      "an App's name or id, or auto (default: the one plugin, or the backend's)",
      someText('--app'),
    )
    .option('--model <name>', "the model (default: the backend's)", someText('--model'))
    .addOption(forkOption())
    .option('--address <address>', 'the wallet that the App sees', addressFlag)
    .addOption(descriptorsOption())
    .option(
      '--chain-id <number>',
      "that wallet's chain; with --backend-url, give both or neither",
      wholeNumber(1, Number.MAX_SAFE_INTEGER, 'Give --chain-id a whole number, such as 8453.'),
    )
}

export function addCallFlags(command: Command): Command {
  return command
    .argument('<tool>', "the tool's name")
    .option('--args <json>', 'its arguments, as one JSON object', '{}')
    .option(
      '--app <name>',
      "an App's name or id (default: the one plugin, or the backend's)",
      someText('--app'),
    )
    .option('--address <address>', 'the wallet that a plugin sees', addressFlag)
    .addOption(forkOption())
}

function addRoundFlags(command: Command): Command {
  return command
    .option('--concurrency <number>', 'runs at a time, up to 16', upTo(16, '--concurrency'), 1)
    .addOption(expectReleaseOption())
    .option('--junit <file>', 'write a JUnit report', someText('--junit'))
    .option('--html <file>', 'write an HTML report', someText('--html'))
}

export function addSmokeFlags(command: Command): Command {
  return addRoundFlags(command)
    .option('--prompt <text>', 'send this in place of "What can you do?"', someText('--prompt'))
    .option('--model <name>', "the model (default: the backend's)", (text) => [
      someText('--model')(text),
    ])
}

export function addTestFlags(command: Command): Command {
  const accountToken = new Option(
    '--account-token <token>',
    "for an older backend that wants one with a wallet's callback",
  )
  return addRoundFlags(command)
    .option(
      '--app <name>',
      "an App's name or id (default: the journey's x_app, the one plugin, or the App whose folder it lies in)",
      someText('--app'),
    )
    .option(
      '--model <names>',
      "models to run on; repeat it, or use commas (default: the backend's)",
      addModels,
    )
    .option(
      '--repeat <number>',
      'runs of each journey on each model, up to 100',
      upTo(100, '--repeat'),
      1,
    )
    .addOption(
      new Option('--record', 'write a tape beside each journey that passes').conflicts([
        'replay',
        'backendUrl',
      ]),
    )
    .addOption(
      new Option('--replay', 'run your App against its tapes, with no key or network').conflicts(
        'backendUrl',
      ),
    )
    .option(
      '--max-cost <usd>',
      "stop once your own App's model has cost this many US dollars",
      parseDollars,
    )
    .option(
      '--baseline <file>',
      'list regressions and fixes against what an earlier --json printed',
      someText('--baseline'),
    )
    .option(
      '--fork-url <url>',
      "run staged transactions on a fork of this RPC's chain; repeat it for each chain",
      addForkUrl,
    )
    .option('--allow-made-up-callbacks', 'let journeys report wallet outcomes that never happened')
    .addOption(descriptorsOption())
    .addOption(accountToken.env('AOMI_ACCOUNT_TOKEN'))
}
