import { stringifyJson } from '#core/base/json.ts'
import { sleep } from '#core/base/sleep.ts'
import type { ToolAnswer, ToolRequest } from '../plugin.ts'
import type { PanicWatch } from './panics.ts'
import { readAnswer } from './read-answer.ts'
import { largestAnswerMb, type PluginProcess, ProcessError } from './start-process.ts'
import { TimeoutError, within } from './within.ts'

const longestPollMs = 20
/** How long a panic's words may take to arrive, and a tool that survived one to show it. */
const panicMs = 500
/** All that the SDK says of a panic that it caught. */
const caughtPanic = /^plugin panicked during /

type Options = {
  timeoutMs: number
  panics: PanicWatch
  /** Hears of a call that was given up. `released` resolves once the plugin has let go of it. */
  onAbandon(released: Promise<unknown>): void
}

/** Starts a tool, and polls it to its answer if it is asynchronous. */
export async function runTool(
  { ask }: PluginProcess,
  request: ToolRequest,
  { timeoutMs, panics, onAbandon }: Options,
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
  const abandon = () =>
    onAbandon(
      Promise.all([started, asking])
        .then(async ([start]) => {
          if (start.kind !== 'queued') return
          await ask('cancel', start.executionId)
          // The SDK forgets an execution only once a poll has seen it end.
          await ask('poll', start.executionId)
        })
        .catch((error) => {
          // An answer that was too large leaves nothing stuck.
          if (error.fault !== 'size') throw error
        }),
    )
  const panicked = (panic: string): ToolAnswer => ({
    ok: false,
    error: `While ${name} ran, the App ${panic}`,
  })
  async function explained(answer: ToolAnswer) {
    if (answer.ok || !caughtPanic.test(answer.error)) return answer
    for (let waitedMs = 0; waitedMs < panicMs; waitedMs += longestPollMs) {
      await sleep(longestPollMs)
      const panic = panics.claim()
      if (panic) return panicked(panic)
    }
    return answer
  }
  try {
    const start = await within(timeoutMs, started, signal)
    if (start.kind === 'done') return await explained(start.answer)
    if (start.kind !== 'queued') {
      return { ok: false, error: `${name} gave an update, though it had not been queued.` }
    }
    let heardAt = performance.now()
    let size = 0
    for (;;) {
      const silentMs = performance.now() - heardAt
      if (silentMs >= timeoutMs) throw new TimeoutError()
      asking = ask('poll', start.executionId).then(read)
      const step = await within(timeoutMs - silentMs, asking, signal)
      if (step.kind === 'done') return step.answer
      if (step.kind === 'update') {
        size += Buffer.byteLength(step.json)
        if (size > largestAnswerMb * 1e6) throw new ProcessError('Too many updates.', 'size')
        request.onUpdate?.(step.json)
        heardAt = performance.now()
        continue
      }
      // The SDK does not see an asynchronous tool's thread die, and says "pending" for ever.
      const panic = silentMs >= panicMs && panics.claimIfOwn(panicMs)
      if (panic) {
        abandon()
        return panicked(panic)
      }
      await sleep(Math.min(silentMs / 4, longestPollMs), signal)
    }
  } catch (error) {
    abandon()
    throw error
  }
}
