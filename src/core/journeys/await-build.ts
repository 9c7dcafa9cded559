import * as z from 'zod/mini'
import type { Http } from '../backend/http.ts'
import { PlaygroundError } from '../base/errors.ts'
import { pluginStatusSchema } from '../base/sandbox-info.ts'
import { sleep } from '../base/sleep.ts'

const standingSchema = z.object({ status: pluginStatusSchema, release: z.string() })
const pollMs = 200

/** Resolves to a plugin's release once it is built as it is saved. A verdict on its last good build would mislead. */
export async function awaitBuild(http: Http, plugin: string, signal: AbortSignal): Promise<string> {
  const path = `/sandbox/apps/${encodeURIComponent(plugin)}`
  for (;;) {
    const { status, release } = await http.json({ path, signal }, standingSchema)
    if (status.state === 'loaded') return release
    if (status.state === 'failed') {
      throw new PlaygroundError('bad-input', 'The latest build failed, so nothing was run.', {
        hint: status.message,
        detail: status.output,
      })
    }
    await sleep(pollMs, signal)
  }
}
