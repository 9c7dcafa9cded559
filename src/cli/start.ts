import { once } from 'node:events'
import openBrowser from 'open'
import { hasCode } from '#core/base/errors.ts'
import type { App } from '#sandbox/engine/app.ts'
import type { SandboxProtocol } from '#sandbox/protocols.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { explainError } from './explain-error.ts'
import type { CommandContext } from './open-backend.ts'
import { type OwnAppFlags, withOwnApps } from './own-apps.ts'
import type { ServePage } from './serve-page.ts'
import { serveProxy } from './serve-proxy.ts'
import type { Terminal } from './terminal.ts'

interface StartFlags extends OwnAppFlags {
  port: number
  open: boolean
  protocol: SandboxProtocol
  proxy?: string
  forkUrl?: string[]
  descriptors?: string
}

/** A local thread lasts as long as its sandbox, but Aomi's contract gives every token an end. */
const tokenSeconds = 365 * 24 * 60 * 60

/** Runs the page, its sandbox and any proxy until the process is told to stop. */
export async function start(servePage: ServePage, flags: StartFlags, terminal: Terminal) {
  // Listening starts first, so that a signal during start-up still stops cargo and the chain.
  const stopping = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stopping.abort())
  const context = { terminal, signal: stopping.signal }
  await withOwnApps({ ...flags, watch: true }, context, (own) =>
    serve(servePage, { ...flags, own }, context),
  ).catch((error) => {
    if (!context.signal.aborted) throw error
  })
}

async function serve(
  servePage: ServePage,
  flags: StartFlags & { own: App[] },
  { terminal, signal }: CommandContext,
) {
  const { port, open, protocol, own, forkUrl, proxy: target } = flags
  const lastPort = port + (target ? 3 : 2)
  if (lastPort > 65_535) throw new Error('With --proxy, give --port a number up to 65532.')
  const portAt = (offset: number) => (port === 0 ? 0 : port + offset)

  const running: { stop(): Promise<void> }[] = []
  async function keep<Part extends (typeof running)[number]>(starting: Promise<Part>) {
    const part = await starting
    running.unshift(part)
    return part
  }

  try {
    const sandbox = await keep(
      startSandbox({
        protocol,
        own,
        forkUrl,
        tokenSeconds,
        signal,
        onChainStopped: (error) => explainError(error, terminal),
        backendPort: portAt(1),
        chainPort: portAt(2),
      }),
    ).then(
      ({ info }) => info,
      (error) => {
        if (!hasCode(error, 'no-anvil') || own.length > 0) throw error
        explainError(error, terminal)
        return undefined
      },
    )
    let pageUrl: string | undefined
    const proxy = target
      ? (await keep(serveProxy({ port: portAt(3), target, pageUrl: () => pageUrl }))).info
      : undefined
    const { url } = await keep(servePage({ port, sandbox, proxy, descriptors: flags.descriptors }))
    pageUrl = url
    const advice = await adviceWithoutModel(own, url)
    const lines = [
      `Playground: ${url}`,
      ...(sandbox
        ? [`Sandbox backend: ${sandbox.backendUrl}`, `Sandbox chain: ${sandbox.chain.rpcUrl}`]
        : ['Sandbox: off']),
      ...(sandbox?.chain.fork
        ? [`${sandbox.chain.name}: your own wallet never signs for it.`]
        : []),
      ...(sandbox?.forks ?? [])
        .slice(1)
        .map((id) => `Fork of chain ${id}: Apps can read it, and journeys can run on it.`),
      ...(proxy ? [`Proxy: ${proxy.url}`] : []),
    ]
    console.log(lines.join('\n'))
    if (open) openBrowser(url).catch(() => console.error(`Open ${url} in your browser.`))
    for (const line of advice) terminal.warn(line)
    if (!signal.aborted) await once(signal, 'abort')
  } catch (error) {
    throw explainPortError(error, port, lastPort)
  } finally {
    for (const part of running) await part.stop()
  }
}

/** What can be tried as things stand, and then what chat needs. */
async function adviceWithoutModel(apps: App[], pageUrl: string): Promise<Set<string>> {
  const replays: string[] = []
  const reasons: string[] = []
  for (const { own } of apps) {
    if (!own?.cannotChat) continue
    reasons.push(own.cannotChat)
    if ((await own.journeys()).some(({ tape }) => tape)) {
      replays.push(
        `To see your App run with no model, open ${pageUrl}/?view=journeys and press Run. That replays its tape.`,
      )
    }
  }
  return new Set([...replays, ...reasons])
}

function explainPortError(cause: unknown, port: number, lastPort: number) {
  const code = cause instanceof Error && 'code' in cause ? cause.code : undefined
  const needs = `The playground needs ports ${port} to ${lastPort}`
  if (code === 'EADDRINUSE') {
    return new Error(
      `${needs} and one is in use, so stop what holds it or choose others with --port.`,
      { cause },
    )
  }
  if (code === 'EACCES') {
    return new Error(`${needs} and may not use them, so choose higher ones with --port.`, { cause })
  }
  return cause
}
