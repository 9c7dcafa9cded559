import { providers } from '#sandbox/model/providers.ts'

export interface HelpPage {
  /** What each does, and the arguments that do it. */
  examples: Record<string, string>
  /** What most people need, the most needed first. */
  mainFlags: string[]
  notes: string[]
}

const keyVariables = Object.values(providers).map(({ keyVariable }) => keyVariable)

export const modelHeading = `The model of your own App (its key is ${keyVariables.join(' or ')}):`

const hosted = '--backend-url https://backend.example'

/** By command. The program's own page is under its name. */
export const helpPages: Record<string, HelpPage> = {
  'aomi-playground': {
    examples: {
      'Open the page, with sample Apps on a local sandbox': '',
      'Open it with your own App, rebuilt on every save': '--plugin ../my-app',
      'Ask a deployed App': `chat ${hosted} --app my-app --prompt "Hello"`,
      'Test your App in CI, with no model key': 'test ../my-app --replay',
    },
    mainFlags: ['--plugin', '--env-file', '--port', '--no-open'],
    notes: [
      'Each command has its own help, as in: aomi-playground test --help',
      'In a checkout, write "npm run -s cli --" in place of aomi-playground.',
      'Exit status: 0 passed, 1 a check failed, 2 could not run or could not be judged.',
    ],
  },
  chat: {
    examples: {
      'Ask a deployed App': `chat ${hosted} --app my-app --prompt "Hello"`,
      'Ask your own App': 'chat --plugin ../my-app --prompt "Hello"',
      'Ask a sample App': 'chat --app swap --prompt "Swap 100 USDC for WETH"',
    },
    mainFlags: ['--prompt', '--app', '--backend-url', '--api-key', '--plugin', '--model', '--json'],
    notes: [
      'It never signs. The word "chat" may be left out.',
      'Exit status: 0 if the App answered or waits for the wallet, 1 if the turn or a tool failed or a request was blocked, 2 if it could not run.',
    ],
  },
  test: {
    examples: {
      "Run your App's journeys, and tape those that pass": 'test ../my-app --record',
      'Replay the tapes in CI': 'test ../my-app --replay --junit report.xml',
      'See how often a journey passes': 'test swap.test.json --repeat 5 --html report.html',
      'Compare a new release with the last': `test ../my-app ${hosted} --expect-release v2 --baseline v1.json`,
    },
    mainFlags: [
      ...['--record', '--replay', '--app', '--backend-url', '--api-key', '--model', '--repeat'],
      ...['--junit', '--html', '--json'],
    ],
    notes: [
      "With no --backend-url or --plugin, it builds and runs the App's crate that each journey lies in.",
      'Exit status: 0 if every run passed, 1 if one failed, 2 if none failed but something could not run or be judged.',
    ],
  },
  smoke: {
    examples: {
      'Ask every App of a backend': `smoke ${hosted} --junit smoke.xml`,
      'Ask two sample Apps': 'smoke swap vaults',
    },
    mainFlags: ['--backend-url', '--api-key', '--plugin', '--junit', '--html', '--json'],
    notes: [
      "An App passes if it answers and stages nothing. A private App with no key is skipped. One App's own key goes in AOMI_API_KEY_<NAME>, such as AOMI_API_KEY_MY_APP for my-app.",
      'Exit status: 0 if every App that was asked passed, 1 if one failed, 2 if none failed but one could not be asked or judged, or all were skipped.',
    ],
  },
  check: {
    examples: {
      "Check an App's files, and run no code": 'check ../my-app',
      'Build the App too, and check its tools and preamble': 'check --plugin ../my-app',
    },
    mainFlags: ['--plugin', '--style', '--json'],
    notes: [
      'Exit status: 0 if no file has an error, 1 if one has, 2 if a path cannot be read or nothing is found.',
    ],
  },
  call: {
    examples: {
      'Run a tool of your own App': `call get_price --plugin ../my-app --args '{"coin":"eth"}'`,
    },
    mainFlags: ['--args', '--plugin', '--app', '--backend-url', '--api-key', '--json'],
    notes: [
      'The result goes to stdout, and all else to stderr.',
      'Exit status: 0 if the tool answered, 1 if it failed or answered with an error, 2 if it could not run.',
    ],
  },
  apps: {
    examples: { "List a backend's Apps": `apps ${hosted}`, 'List the sample Apps': 'apps' },
    mainFlags: ['--backend-url', '--api-key', '--json'],
    notes: [],
  },
  examples: {
    examples: { 'Copy the journeys, then run them': 'examples && aomi-playground test journeys' },
    mainFlags: [],
    notes: ['A file that is already there is kept.'],
  },
}
