import { stringifyJson } from '#core/json.ts'
import { sleep } from '#core/sleep.ts'
import type { ToolAnswer, ToolRequest } from '../plugin.ts'
import { readAnswer } from './read-answer.ts'
import type { PluginProcess } from './start-process.ts'
import { TimeoutError, within } from './within.ts'

const longestPollMs = 20

type Options = {
  timeoutMs: number
  /** Hears of a call that was given up. `released` resolves once the plugin has let go of it. */
  onAbandon(released: Promise<unknown>): void
}

/** Starts a tool, and polls it to its answer if it is asynchronous. */
export async function runTool(
  { ask }: PluginProcess,
  request: ToolRequest,
  { timeoutMs, onAbandon }: Options,
): Promise<ToolAnswer> {
  const { name, signal } = request
  const context = stringifyJson({
    session_id: request.sessionId,
    tool_name: name,
    call_id: request.callId,
    state_attributes: request.stateAttributes,
    secrets: request.secrets,
  })
  const read = (text: string | null) => readAnswer(name, text)
  const started = ask('start', name, request.args, context).then(read)
  let asking = started
  try {
    const start = await within(timeoutMs, started, signal)
    if (start.kind === 'done') return start.answer
    if (start.kind !== 'queued') {
      return { ok: false, error: `${name} gave an update, though it had not been queued.` }
    }
    let heardAt = performance.now()
    for (;;) {
      const silentMs = performance.now() - heardAt
      if (silentMs >= timeoutMs) throw new TimeoutError()
      asking = ask('poll', start.executionId).then(read)
      const step = await within(timeoutMs - silentMs, asking, signal)
      if (step.kind === 'done') return step.answer
      if (step.kind === 'update') {
        request.onUpdate?.(step.json)
        heardAt = performance.now()
      } else await sleep(Math.min(silentMs / 4, longestPollMs), signal)
    }
  } catch (error) {
    onAbandon(
      Promise.all([started, asking]).then(async ([start]) => {
        if (start.kind !== 'queued') return
        await ask('cancel', start.executionId)
        // The SDK forgets an execution only once a poll has seen it end.
        await ask('poll', start.executionId)
      }),
    )
    throw error
  }
}
