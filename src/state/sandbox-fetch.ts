import { withLaunchToken } from '#core/launch-token.ts'
import { queryClient } from './query-client.ts'
import { readLocalServices, sandbox } from './sandbox.ts'

let launch = sandbox

/** After a restart with the same Apps and chain, only the token is new. Anything more needs a reload. */
async function catchUpWithRestart() {
  const { sandbox: now } = await readLocalServices()
  const [ours, theirs] = [sandbox, now].map((info) => JSON.stringify({ ...info, launchToken: '' }))
  // A restart without a plugin is followed too, since a preflight that names a token is then refused.
  if (!now || now.launchToken === launch?.launchToken || (now.launchToken && ours !== theirs))
    return
  launch = now
  void queryClient.invalidateQueries({ queryKey: ['backend', now.backendUrl] })
}

/** Adds the launch's token to what goes to the sandbox. The Wire tab sits above this, and never sees it. */
export const sandboxFetch: typeof fetch = async (input, init) => {
  const used = launch
  const sending = withLaunchToken(used)(input, init)
  if (!sandbox?.launchToken || !String(input).startsWith(`${sandbox.backendUrl}/`)) return sending
  const response = await sending.catch(async (error) => {
    if (!init?.signal?.aborted) await catchUpWithRestart()
    throw error
  })
  if (response.status !== 403) return response
  await catchUpWithRestart()
  // The guard refuses a stale token before anything is done, so a second try repeats nothing.
  return launch?.launchToken === used?.launchToken ? response : withLaunchToken(launch)(input, init)
}
