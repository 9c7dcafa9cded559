import { isLoopback } from '../../base/backend-url.ts'
import { PlaygroundError } from '../../base/errors.ts'
import { type Failure, failed } from './report.ts'

/** The only hosts that the page's content security policy lets it call over plain HTTP. */
const plainHosts = ['127.0.0.1', 'localhost']
const rawHosts = ['api.aomi.dev', 'api-staging.aomi.dev']
const earlierPortals = ['chat.aomi.dev', 'chat-staging.aomi.dev']

const portalOf = (host: string) =>
  host.includes('staging') ? 'https://staging.aomi.chat' : 'https://aomi.chat'

/** Why the browser would refuse to send anything there. A page is never told, so we work it out. */
export function blockedByBrowser(url: string, pageOrigin: string | undefined): Failure | undefined {
  const { protocol, hostname, origin } = new URL(url)
  const isAllowed = protocol === 'https:' || plainHosts.includes(hostname) || origin === pageOrigin
  if (!pageOrigin || isAllowed) return undefined
  const message =
    pageOrigin.startsWith('https:') && !isLoopback(url)
      ? 'The browser blocks this as mixed content: the page is HTTPS and the backend is plain HTTP.'
      : 'This page calls plain HTTP only on localhost and 127.0.0.1.'
  const hint = isLoopback(url)
    ? 'Write its host as localhost, or reach it through the local proxy.'
    : "Use the backend's https:// address, or reach it through the local proxy."
  return { ...failed(new PlaygroundError('unreachable', message, { hint })), proxyHelps: true }
}

/** What one of Aomi's own host names suggests, for when CORS hides the answer. */
export function suspectByName(url: string): Failure | undefined {
  const host = new URL(url).hostname.replace(/\.$/, '')
  const doubt = 'This goes by the host name alone, since the browser hides the answer.'
  if (rawHosts.includes(host)) {
    const message = `${host} is Aomi's raw backend, which has no guest sign-in and refuses this page.`
    const hint = `Use the portal that stands in front of it, such as ${portalOf(host)}.`
    return failed(new PlaygroundError('raw-backend', message, { hint }), doubt)
  }
  if (earlierPortals.includes(host)) {
    const message = `${host} is an earlier portal of Aomi's, and has probably been retired.`
    const hint = `Connect to ${portalOf(host)} instead.`
    return failed(new PlaygroundError('moved', message, { hint }), doubt)
  }
  return undefined
}
