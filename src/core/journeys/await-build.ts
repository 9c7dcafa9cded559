import * as z from 'zod/mini'
import type { Http } from '../backend/http.ts'
import { PlaygroundError } from '../base/errors.ts'
import { pluginStatusSchema } from '../base/sandbox-info.ts'
import { sleep } from '../base/sleep.ts'

const standingSchema = z.object({ status: pluginStatusSchema })
const pollMs = 200

/** Resolves once a plugin is built as it is saved. A verdict on its last good build would mislead. */
export async function awaitBuild(http: Http, plugin: string, signal: AbortSignal): Promise<void> {
  const path = `/sandbox/apps/${encodeURIComponent(plugin)}`
  for (;;) {
    const { status } = await http.json({ path, signal }, standingSchema)
    if (status.state === 'loaded') return
    if (status.state === 'failed') {
      throw new PlaygroundError('bad-input', 'The latest build failed, so nothing was run.', {
        hint: status.message,
        detail: status.output,
      })
    }
    await sleep(pollMs, signal)
  }
}
