import { isLoopback } from '../../base/backend-url.ts'
import { messageOf, PlaygroundError } from '../../base/errors.ts'

interface Browser {
  pageOrigin: string
  userAgent: string
}

/** Safari, and every browser on an iPhone. Chromium names WebKit too. */
const isWebKit = (userAgent: string) =>
  /AppleWebKit\//.test(userAgent) && !/Chrome\//.test(userAgent)

export const mayBeBlocked = (url: string, pageOrigin: string) =>
  pageOrigin.startsWith('https:') && url.startsWith('http:') && isLoopback(url)

function explain(host: string, { userAgent }: Browser): [message: string, hint: string] {
  return isWebKit(userAgent)
    ? [
        `This browser blocks an HTTPS page from calling http://${host}.`,
        'Open the playground on http://localhost, use Chrome or Firefox on a computer, or give that server an https:// address.',
      ]
    : [
        `This page could not reach ${host}, and the browser may have blocked it.`,
        "In this site's settings, let it reach this device. Then check that the server is running and allows this page.",
      ]
}

/**
 * WebKit lets no HTTPS page call plain HTTP on this machine, and the others may ask the user first.
 * A page sees either as any other failure, so this `fetch` says what may lie behind it.
 */
export function nameBrowserBlocks(send: typeof fetch, browser: Browser): typeof fetch {
  if (!browser.pageOrigin.startsWith('https:')) return send
  return (input, init) =>
    send(input, init).catch((cause) => {
      const url = new URL(input instanceof Request ? input.url : input, browser.pageOrigin)
      if (!(cause instanceof TypeError && mayBeBlocked(url.href, browser.pageOrigin))) throw cause
      const [message, hint] = explain(url.host, browser)
      throw new PlaygroundError('unreachable', message, { hint, detail: messageOf(cause), cause })
    })
}
