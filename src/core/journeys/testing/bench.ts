import { readFileSync } from 'node:fs'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { createBackend } from '../../backend/create-backend.ts'
import { stringifyJson } from '../../base/json.ts'
import { withLaunchToken } from '../../base/launch-token.ts'
import { ThreadLog } from '../../thread/thread-log.ts'
import { JourneyChain } from '../journey-chain.ts'
import { parseJourney } from '../parse-journey.ts'
import { runJourney } from '../run-journey.ts'

export const shippedApps = ['default', 'swap', 'vaults', 'treasury', 'invoices', 'orders', 'faults']

export function journeyOf(file) {
  const parsed = parseJourney(typeof file === 'string' ? file : stringifyJson(file))
  if (parsed.kind !== 'runnable') throw new Error(stringifyJson(parsed))
  return parsed.journey
}

export const shippedText = (app) =>
  readFileSync(new URL(`../../../../public/journeys/${app}.test.json`, import.meta.url), 'utf8')

export const seed = () => ({
  address: privateKeyToAccount(generatePrivateKey()).address,
  chain_id: 31337,
})

export function threadOf({ log }) {
  const threadLog = new ThreadLog()
  threadLog.apply(log)
  return threadLog.thread
}

/** The checks of a run that did not pass, as text that explains a failing test. */
export const unpassed = ({ checks }) =>
  checks
    .filter(({ status }) => status !== 'passed')
    .map(({ status, title, observed }) => `${status}: ${title}: ${observed}`)

/** Runs a journey against the App named `app` on a g2 sandbox. */
export function runOwnApp(info, journey) {
  const backend = createBackend('g2', {
    url: info.backendUrl,
    fetch: withLaunchToken(info),
    appKey: () => undefined,
    accountToken: () => undefined,
  })
  const signIn = () => backend.signInAsGuest()
  const { signal } = new AbortController()
  return runJourney(journey, { backend, sandbox: info, app: { name: 'app' }, signIn, signal })
}

/** A sandbox, with one guest who runs journeys on it. */
export async function startBench(protocol, options = {}) {
  const sandbox = await startSandbox({ protocol, paceMs: 0, mostLentChains: 3, ...options })
  const { info } = sandbox
  const backendAt = (url) =>
    createBackend(protocol === 'actions-to-commits' ? 'g2' : protocol, {
      url,
      fetch: withLaunchToken(info),
      appKey: () => info.appKey,
      accountToken: () => info.accountToken,
    })
  const backend = backendAt(info.backendUrl)
  const guest = await backend.signInAsGuest()
  /** The user's, which no run is on. */
  const chain = new JourneyChain('sandbox', info.chain.rpcUrl)

  function run(file, options = {}) {
    const journey = journeyOf(file)
    return runJourney(journey, {
      backend,
      sandbox: info,
      app: { name: journey.x_app },
      signIn: async () => guest,
      signal: new AbortController().signal,
      ...options,
    })
  }
  return { ...sandbox, backend, backendAt, chain, guest, run }
}

/** Runs a journey on an App of a sandbox that `ownAppsForFile` started. */
export function runOnOwnApp(info, name, file, options = {}) {
  const backend = createBackend('g2', {
    url: info.backendUrl,
    fetch: withLaunchToken(info),
    appKey: () => undefined,
    accountToken: () => undefined,
  })
  return runJourney(journeyOf(file), {
    backend,
    sandbox: info,
    app: { name },
    signIn: () => backend.signInAsGuest(),
    signal: new AbortController().signal,
    ...options,
  })
}
