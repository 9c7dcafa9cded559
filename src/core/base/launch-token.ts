import type { SandboxInfo } from './sandbox-info.ts'

export const launchTokenHeader = 'X-Playground-Token'

/** A `fetch` that adds a sandbox's token to the requests for its backend, and to no others. */
export function withLaunchToken(
  sandbox: Pick<SandboxInfo, 'backendUrl' | 'launchToken'> | undefined,
  send: typeof fetch = (input, init) => fetch(input, init),
): typeof fetch {
  return (input, init) => {
    const { origin } = new URL(input instanceof Request ? input.url : input)
    if (!sandbox?.launchToken || origin !== sandbox.backendUrl) return send(input, init)
    const headers = new Headers(init?.headers)
    headers.set(launchTokenHeader, sandbox.launchToken)
    // A redirect would carry the token along.
    return send(input, {
      ...init,
      headers,
      ...(init?.mode !== 'no-cors' && { redirect: 'manual' }),
    })
  }
}
