import openBrowser from 'open'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import type { ServePage } from './serve-page.ts'

/** Runs the page and its sandbox until the process is told to stop. */
export async function start(servePage: ServePage, { port, open }: { port: number; open: boolean }) {
  // Listening starts first, so that a signal during start-up still stops the chain.
  const stopRequested = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve)
  })
  const refuse = (error: unknown): never => {
    throw explainPortError(error, port)
  }

  const sandbox = await startSandbox({
    backendPort: port === 0 ? 0 : port + 1,
    chainPort: port === 0 ? 0 : port + 2,
  }).catch(refuse)
  try {
    const page = await servePage({ port, sandbox: sandbox.info }).catch(refuse)
    console.log(`Playground: ${page.url}`)
    console.log(`Sandbox backend: ${sandbox.info.backendUrl}`)
    console.log(`Sandbox chain: ${sandbox.info.chain.rpcUrl}`)
    if (open) openBrowser(page.url).catch(() => console.error(`Open ${page.url} in your browser.`))
    await stopRequested
    await page.stop()
  } finally {
    await sandbox.stop()
  }
}

function explainPortError(cause: unknown, port: number) {
  const code = cause instanceof Error && 'code' in cause ? cause.code : undefined
  const needs = `The playground needs ports ${port} to ${port + 2}`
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
