import type { BrowserContext } from '@playwright/test'
import { isLoopback } from './is-loopback.ts'

/** Watches every page of a context for what no test may cause. */
export async function installGuards(context: BrowserContext) {
  const breaches: string[] = []
  const errors: string[] = []
  const expected: RegExp[] = []

  const isRemote = (url: URL) => /^(http|ws)s?:$/.test(url.protocol) && !isLoopback(url)
  // The browser's resolver does the blocking. A route would make Playwright answer preflights
  // itself, and no test would then meet a backend's CORS rules.
  context.on('request', (request) => {
    if (isRemote(new URL(request.url()))) breaches.push(`Request off loopback: ${request.url()}`)
  })
  await context.routeWebSocket(isRemote, (socket) => {
    breaches.push(`Request off loopback: ${socket.url()}`)
    return socket.close()
  })

  context.on('console', (message) => {
    if (message.type() !== 'error') return
    errors.push(`Console error: ${message.text()} (${message.location().url})`)
  })
  context.on('weberror', (event) => errors.push(`Page error: ${event.error().message}`))

  await context.exposeFunction('reportCspViolation', (violation: string) => {
    breaches.push(`CSP violation: ${violation}`)
  })
  await context.addInitScript(() => {
    addEventListener('securitypolicyviolation', (event) => {
      window.reportCspViolation(`${event.effectiveDirective} ${event.blockedURI}`)
    })
  })

  return {
    /** Permits console and page errors whose text or URL matches. Nothing permits a breach. */
    allowErrors: (...patterns: RegExp[]) => void expected.push(...patterns),
    problems: () => [
      ...breaches,
      ...errors.filter((error) => !expected.some((pattern) => pattern.test(error))),
    ],
  }
}
