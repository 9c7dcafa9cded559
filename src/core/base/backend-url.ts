import { PlaygroundError } from './errors.ts'

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname)
}

// People paste the route that they were last looking at. Anything before it is a base path.
const apiPath = /\/(v1|api)(\/.*)?$|\/(openapi\.json|health)$/

/** Turns a URL as people paste it into the base that requests are built on. */
export function normaliseBackendUrl(pasted: string): string {
  const text = pasted.trim().replace(/^["'<`]+|["'>`]+$/g, '')
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text)
  const candidate = hasScheme ? text : `https://${text}`
  // A parser would take the first word of `/v1/agent` or `http:/host` for the host.
  const lacksHost = /^(\/|https?:(?!\/\/))/i.test(text)
  if (lacksHost || /\s/.test(text) || !/^https?:/i.test(candidate) || !URL.canParse(candidate)) {
    throw new PlaygroundError('bad-input', 'That is not a web address.', {
      hint: 'Enter the backend as https://host, or as host:port for one on this machine.',
    })
  }
  const url = new URL(hasScheme || !isLoopback(candidate) ? candidate : `http://${text}`)
  if (url.username || url.password) {
    throw new PlaygroundError('bad-input', 'The address holds a user name or password.', {
      hint: 'Take it out. A key belongs in the App key field, which keeps it out of links.',
    })
  }
  return url.origin + url.pathname.replace(/\/+$/, '').replace(apiPath, '').replace(/\/+$/, '')
}
