import type { Address } from 'viem'
import { createStaging, type StagingContext } from './staging.ts'
import { newCallId, type ToolCall } from './thread.ts'

export type Host = ReturnType<typeof createHost>
type Run<Result> = () => Result | Promise<Result>
type SubAgent = {
  note(text: string): Promise<void>
  tool<Result>(call: ToolCall, run: Run<Result>): Promise<Result>
}

/** Everything that an App can do during one turn. */
export function createHost(
  context: StagingContext & {
    appName: string
    model: string | undefined
    wallet: Address | undefined
    walletChainId: number | undefined
  },
) {
  const { turn, chain, appName, model, wallet, walletChainId } = context

  async function tool<Result>(call: ToolCall, run: Run<Result>, callId = newCallId()) {
    await turn.pause()
    const result = await run()
    turn.record({ kind: 'tool', callId, call, result })
    return result
  }

  return {
    ...{ chain, model, wallet, walletChainId, turn, tool },
    ...createStaging(context),
    say: (text: string) => turn.say(text),

    /** A tool that answers at once, and delivers its result later. */
    async asyncTool<Result>(
      call: ToolCall,
      run: (progress: (update: object) => Promise<void>) => Promise<Result>,
    ) {
      const callId = newCallId()
      const deliver = async (result: unknown, done: boolean) => {
        await turn.pause()
        turn.record({ kind: 'tool-progress', callId, name: call.name, result, done })
      }
      await tool(call, () => ({ status: 'queued' }), callId)
      const result = await run((update) => deliver(update, false))
      await deliver(result, true)
      return result
    },

    /** Hands work to a sub-agent. */
    async task<Result extends { summary: string }>(
      { label, prompt }: { label: string; prompt: string },
      run: (agent: SubAgent) => Promise<Result>,
    ) {
      const callId = newCallId()
      const startedAt = Date.now()
      let steps = 0
      turn.record({ kind: 'task-started', callId, app: appName, label })
      const outcome = await run({
        async note(text) {
          await turn.pause()
          turn.record({ kind: 'task-note', callId, step: ++steps, text })
        },
        async tool(call, runTool) {
          await turn.pause()
          const result = await runTool()
          turn.record({ kind: 'task-tool', callId, step: ++steps, call, result })
          return result
        },
      })
      const durationMs = Date.now() - startedAt
      turn.record({ kind: 'task-ended', callId, summary: outcome.summary, steps, durationMs })
      const call = { name: 'task', label, args: { label, app: appName, prompt } }
      const result = { agent_id: `agent_${callId}`, status: 'completed', staged_count: 0 }
      turn.record({ kind: 'tool', callId, call, result })
      return outcome
    },
  }
}
