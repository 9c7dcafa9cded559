import { hasCode, PlaygroundError, toPlaygroundError } from '../../base/errors.ts'
import { shortHex } from '../../base/format.ts'
import { type Protocol, protocolNames } from '../../thread/protocols.ts'
import type { Backend, Identity } from '../backend.ts'
import { createBackend } from '../create-backend.ts'
import { detectProtocol } from '../detect-protocol.ts'
import { blockedByBrowser } from './address-rules.ts'
import { type AppUnderCheck, checkApp, checkKey, checkSecrets, keyRefusalOf } from './check-app.ts'
import { checkNetwork, type NetworkOptions } from './check-network.ts'
import { checkPageAddress } from './check-page-address.ts'
import {
  failed,
  firstFailure,
  inapplicable,
  passed,
  type Report,
  steps,
  unchecked,
} from './report.ts'
import { withEarlierRefusal, withRefusal } from './turn-findings.ts'

export interface CheckOptions extends NetworkOptions {
  /** A name or an id. Without it, the backend's default App is checked. */
  app?: string | undefined
  /** Set when the user has overridden detection. */
  protocol?: Protocol | undefined
  hasKey: boolean
  connect(protocol: Protocol): Backend
  /** Gives the sign-in that is already held, if there is one: a backend allows few new ones. */
  signIn(backend: Backend): Promise<Identity>
  dropToken(token: string): void
  lastRefusal?: PlaygroundError | undefined
  signal?: AbortSignal
  onProgress?(report: Report): void
}

export interface Checkup {
  report: Report
  /** Present once the check has come far enough for a test message to be worth sending. */
  subject: AppUnderCheck | undefined
}

async function checkProtocol({ url, fetch, protocol: chosen }: CheckOptions) {
  if (chosen) {
    const found = await detectProtocol(url, fetch).catch(() => undefined)
    const choice = `You chose ${protocolNames[chosen]}`
    const doubt = found ? `it looks like ${protocolNames[found.protocol]}` : 'detection finds none'
    const finding =
      found?.protocol === chosen
        ? passed(`${choice}, and detection agrees.`)
        : unchecked(`${choice}, but ${doubt}.`)
    return { protocol: chosen, finding }
  }
  const { protocol, evidence } = await detectProtocol(url, fetch)
  return { protocol, finding: passed(`${protocolNames[protocol]}. ${evidence}`) }
}

async function checkSignIn(options: CheckOptions, backend: Backend, mayRenew = true) {
  const identity = await options.signIn(backend)
  if (!backend.abilities.signIn) {
    return { identity, finding: inapplicable('This protocol chats without one.') }
  }
  const who = `Signed in as ${identity.address ? shortHex(identity.address) : 'a guest'}`
  try {
    // Holding a token does not show that the backend still takes it.
    await backend.listSessions?.(identity.token)
    return { identity, finding: passed(`${who}.`) }
  } catch (error) {
    if (hasCode(error, 'forbidden', 'no-route')) {
      return {
        identity,
        finding: unchecked(`${who}, but the backend allows no read to try it on.`),
      }
    }
    if (!hasCode(error, 'signed-out')) throw error
    options.dropToken(identity.token)
    // A wallet's sign-in is never quietly exchanged for a guest's.
    if (!mayRenew || identity.address) throw error
    return checkSignIn(options, backend, false)
  }
}

/** The check has shown by now that the host answers, so "did not answer" would contradict it. */
function afterAnswering(error: PlaygroundError): PlaygroundError {
  if (error.code !== 'unreachable' || error.answer) return error
  return new PlaygroundError(
    'unreachable',
    "The server is there, but this step's request failed.",
    {
      hint: "Check the URL's path, the protocol if you chose one, and that CORS allows its headers.",
      detail: error.detail,
    },
  )
}

/** Walks the steps until one fails. It starts no turn, so it costs no credit and runs no model. */
export async function checkConnection(options: CheckOptions): Promise<Checkup> {
  const { url, fetch, pageOrigin, hasKey } = options
  let report: Report = {}
  let subject: AppUnderCheck | undefined

  /** Returns whether to go on. */
  function note(findings: Report): boolean {
    report = { ...report, ...findings }
    options.onProgress?.(report)
    return !firstFailure(report) && !options.signal?.aborted
  }

  async function walk() {
    if (!note(await checkNetwork(options))) return
    const { protocol, finding } = await checkProtocol(options)
    if (!note({ protocol: finding })) return
    const backend = options.connect(protocol)
    const { identity, finding: signIn } = await checkSignIn(options, backend)
    if (!note({ signIn })) return

    const token = identity.address && identity.token
    const apps = await backend.listApps(token)
    const bare = hasKey ? createBackend(protocol, { url, fetch, pageOrigin }) : undefined
    const keyless = bare && { backend: bare, apps: await bare.listApps(token) }
    const { listsApps, defaultApp } = backend.abilities
    subject = { app: options.app ?? defaultApp, identity, backend, apps, keyless }
    const catalog = listsApps
      ? passed(`It lists ${apps.length} ${apps.length === 1 ? 'App' : 'Apps'}.`)
      : inapplicable('This protocol has no list of Apps.')

    const listing = { catalog, app: checkApp(subject) }
    // A refused key also keeps its App out of the list, and is the cause to name.
    const refusal = await keyRefusalOf(subject)
    if (!note(refusal ? withRefusal(listing, refusal, true) : listing)) return
    if (!note({ key: await checkKey(subject) })) return
    if (!note({ secrets: await checkSecrets(subject) })) return
    const turn = unchecked(
      "Your credit, the builder's debt and limits on turns show only when a turn starts.",
    )
    note(withEarlierRefusal({ ...report, turn }, options.lastRefusal, hasKey))
  }

  const stepsLeft = () => steps.filter((step) => !report[step])
  await walk().catch((error) => {
    const [running = 'turn'] = stepsLeft()
    note({ [running]: failed(afterAnswering(toPlaygroundError(error))) })
  })
  const isNoBackend = report.protocol?.status !== 'passed' && firstFailure(report)
  if (isNoBackend && !blockedByBrowser(url, pageOrigin) && !options.signal?.aborted) {
    const page = await checkPageAddress(options)
    if (page) report = { reach: page }
  }
  note(Object.fromEntries(stepsLeft().map((step) => [step, unchecked('')])))
  return { report, subject }
}
