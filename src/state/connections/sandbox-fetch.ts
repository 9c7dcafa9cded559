import { withLaunchToken } from '#core/base/launch-token.ts'
import { type LocalServices, localServicesSchema } from '#core/base/sandbox-info.ts'
import type { Base } from '../base.ts'

export function readLocalServices(send: typeof fetch): Promise<LocalServices> {
  return send('./playground.json')
    .then(async (response) => localServicesSchema.parse(await response.json()))
    .catch(() => ({}))
}

/** Adds the launch's token to what goes to the sandbox. The Wire tab sits above this, and never sees it. */
export function createSandboxFetch({ environment, queryClient }: Base): typeof fetch {
  const {
    fetch: send,
    localServices: { sandbox },
  } = environment
  let launch = sandbox

  /** After a restart with the same Apps and chain, only the token is new. Anything more needs a reload. */
  async function catchUpWithRestart() {
    const { sandbox: now } = await readLocalServices(send)
    const [ours, theirs] = [sandbox, now].map((info) =>
      JSON.stringify({ ...info, launchToken: '' }),
    )
    // A restart without a plugin is followed too, since a preflight that names a token is then refused.
    if (!now || now.launchToken === launch?.launchToken || (now.launchToken && ours !== theirs))
      return
    launch = now
    void queryClient.invalidateQueries({ queryKey: ['backend', now.backendUrl] })
  }

  return async (input, init) => {
    const used = launch
    const attempt = () => withLaunchToken(launch, send)(input, init)
    if (!sandbox?.launchToken || !String(input).startsWith(`${sandbox.backendUrl}/`))
      return attempt()
    const response = await attempt().catch(async (error) => {
      if (!init?.signal?.aborted) await catchUpWithRestart()
      throw error
    })
    if (response.status !== 403) return response
    await catchUpWithRestart()
    // The guard refuses a stale token before anything is done, so a second try repeats nothing.
    return launch?.launchToken === used?.launchToken ? response : attempt()
  }
}
