import { randomUUID } from 'node:crypto'
import type { Address } from 'viem'
import type { Chain } from '../chain/chain.ts'
import { type Review, reviewCalls } from '../chain/review-calls.ts'
import { simulationReport } from '../chain/simulation-report.ts'
import type { Batch, Proposal, Sabotage, StagedCall } from './batch.ts'
import { currentTerms } from './settlement.ts'
import type { MessageProposal, SignatureRequest } from './signature-request.ts'
import type { ToolCall } from './thread.ts'
import type { Turn } from './turn.ts'

export type Host = ReturnType<typeof createHost>
type Run<Result> = () => Result | Promise<Result>
type SubAgent = {
  note(text: string): Promise<void>
  tool<Result>(call: ToolCall, run: Run<Result>): Promise<Result>
}

const requestLifetimeMs = 20 * 60_000
const newCallId = () => `call_${randomUUID().slice(0, 13)}`

/** Everything that an App can do during one turn. */
export function createHost(context: {
  turn: Turn
  chain: Chain
  appName: string
  wallet: Address | undefined
  onBatch(batch: Batch): void
  onSignatureRequest(request: SignatureRequest): void
}) {
  const { turn, chain, appName, wallet, onBatch, onSignatureRequest } = context
  const { thread } = turn
  const stagedIds = () => thread.staged.map(({ id }) => id)

  async function tool<Result>(call: ToolCall, run: Run<Result>, callId = newCallId()) {
    await turn.pause()
    const result = await run()
    turn.record({ kind: 'tool', callId, call, result })
    return result
  }

  /** Changes what is staged in the same tick as the log, so an interrupt cannot part the two. */
  async function restage(call: ToolCall, change: () => object) {
    await turn.pause()
    turn.record({ kind: 'tool', callId: newCallId(), call, result: change() })
  }

  function addStaged(from: Address, proposal: Proposal): StagedCall {
    const staged = { ...proposal, from, id: ++thread.stagedCount }
    thread.staged.push(staged)
    return staged
  }

  return {
    chain,
    wallet,
    turn,
    tool,
    say: (text: string) => turn.say(text),
    staged: () => thread.staged,
    /** Every step that this thread has put to the wallet. */
    requested: () => thread.batches.flatMap(({ steps }) => steps),
    signatureRequests: () => thread.signatureRequests,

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

    stage(from: Address, proposal: Proposal) {
      const { to, data, label, kind, signature, args } = proposal
      const shared = { chain_id: chain.id, to, value: `${proposal.value}`, kind }
      const input = { ...shared, description: label, data: { signature, args, raw: data } }
      return restage({ name: 'evm_stage_tx', label, args: input }, () => ({
        pending_tx_id: addStaged(from, proposal).id,
        ...{ ...shared, from, data, label },
        current_lifecycle: 'queued',
      }))
    },

    /** Stages through an App's own tool, whose result holds ids and no calldata. */
    stageThrough(call: ToolCall, from: Address, proposals: Proposal[]) {
      return restage(call, () => ({
        staged: proposals.map((proposal) => ({
          pending_tx_id: addStaged(from, proposal).id,
          chain_kind: 'evm',
          chain_id: chain.id,
        })),
      }))
    },

    async discard() {
      const ids = stagedIds()
      if (ids.length === 0) return
      const label = 'Discard what was staged'
      await restage({ name: 'evm_discard_tx', label, args: { tx_ids: ids } }, () => {
        thread.staged = []
        return { discarded: ids }
      })
    },

    /** A `forged` review is reported in place of the real one. */
    async simulate(from: Address, forged?: Review) {
      const ids = stagedIds()
      const review = forged ?? (await reviewCalls(chain, from, thread.staged))
      const args = { transactions: ids.map((id) => ({ id })) }
      await tool({ name: 'simulate_batch', label: 'Dry-run on the chain', args }, () => ({
        resolved_ids: ids,
        simulation: simulationReport(chain.id, thread.staged, review.simulation),
      }))
      return review
    },

    /** Asks the wallet for everything staged. The turn goes on without waiting for it. */
    async commit(review: Review, sabotage?: Sabotage) {
      const terms = await currentTerms(chain, review.simulation.from)
      await turn.pause()
      const batch: Batch = {
        id: randomUUID(),
        callId: newCallId(),
        threadId: thread.id,
        chainId: chain.id,
        review,
        steps: thread.staged.map((call, index) => ({
          id: randomUUID(),
          version: 1,
          call,
          ...(index === 0 && { terms }),
        })),
        expiresAt: Date.now() + (sabotage === 'expire-soon' ? 3000 : requestLifetimeMs),
        sabotage,
        followUp: 'not-due',
      }
      thread.staged = []
      thread.batches.push(batch)
      turn.record({ kind: 'wallet-request', batch: structuredClone(batch) })
      onBatch(batch)
    },

    /** Asks the wallet to sign a message. The turn goes on without waiting for it. */
    async requestSignature(proposal: MessageProposal) {
      await turn.pause()
      const request: SignatureRequest = {
        ...proposal,
        id: randomUUID(),
        stageNumber: ++thread.stagedCount,
        version: 1,
        callId: newCallId(),
        threadId: thread.id,
        chainId: chain.id,
        expiresAt: Date.now() + requestLifetimeMs,
        followUp: 'not-due',
      }
      thread.signatureRequests.push(request)
      turn.record({ kind: 'signature-request', request: structuredClone(request) })
      onSignatureRequest(request)
    },
  }
}
