import { randomUUID } from 'node:crypto'
import type { Address } from 'viem'
import type { Chain } from '../chain/chain.ts'
import type { DryRun } from '../chain/dry-run-calls.ts'
import { simulationReport } from '../chain/simulation-report.ts'
import type { BatchRequest, Proposal, Sabotage, StagedCall, Step } from './batch-request.ts'
import { dryRunInOrder } from './dry-run-in-order.ts'
import { currentTerms } from './settlement.ts'
import type { MessageProposal, SignatureRequest } from './signature-request.ts'
import { newCallId, type ToolCall } from './thread.ts'
import type { TurnWriter } from './turn-writer.ts'

export type StagingContext = {
  turn: TurnWriter
  chain: Chain
  onBatch(batch: BatchRequest): void
  onSignatureRequest(request: SignatureRequest): void
}

/** A script works on all that is staged, under today's names. A model picks both for itself. */
type Choice = { calls?: StagedCall[]; as?: ToolCall }

const requestLifetimeMs = 20 * 60_000
const idsOf = (calls: StagedCall[]) => calls.map(({ id }) => id)

/** The way from a proposal to the wallet: stage, simulate, commit. Each step is a call in the log. */
export function createStaging({ turn, chain, onBatch, onSignatureRequest }: StagingContext) {
  const { thread } = turn

  /** Changes what is staged in the same tick as the log, so an interrupt cannot part the two. */
  async function logged<Result>(call: ToolCall, change: () => Result) {
    await turn.pause()
    const result = change()
    turn.record({ kind: 'tool', callId: newCallId(), call, result })
    return result
  }

  function add(from: Address, proposal: Proposal): number {
    thread.staged.push({ ...proposal, from, id: ++thread.stagedCount })
    return thread.stagedCount
  }

  function remove(calls: StagedCall[]) {
    thread.staged = thread.staged.filter((call) => !calls.includes(call))
  }

  return {
    staged: () => thread.staged,
    /** Every step that this thread has put to the wallet. */
    requested: () => thread.batches.flatMap(({ steps }) => steps),
    signatureRequests: () => thread.signatureRequests,

    stage(from: Address, proposal: Proposal, as?: ToolCall) {
      const { to, data, label, kind, signature, args } = proposal
      const shared = { chain_id: chain.id, to, value: `${proposal.value}`, kind }
      const input = { ...shared, description: label, data: { signature, args, raw: data } }
      return logged(as ?? { name: 'evm_stage_tx', label, args: input }, () => ({
        pending_tx_id: add(from, proposal),
        ...{ ...shared, from, data, label },
        current_lifecycle: 'queued',
      }))
    },

    /** Stages through an App's own tool, whose result holds ids and no calldata. */
    stageThrough(call: ToolCall, from: Address, proposals: Proposal[]) {
      return logged(call, () => ({
        staged: proposals.map((proposal) => ({
          pending_tx_id: add(from, proposal),
          chain_kind: 'evm',
          chain_id: chain.id,
        })),
      }))
    },

    async discard({ calls = thread.staged, as }: Choice = {}) {
      const discarded = idsOf(calls)
      if (discarded.length === 0) return { discarded }
      const label = 'Discard what was staged'
      return logged(as ?? { name: 'evm_discard_tx', label, args: { tx_ids: discarded } }, () => {
        remove(calls)
        return { discarded }
      })
    },

    /** A `forged` dry run is reported in place of the real one. */
    async simulate(
      from: Address,
      { calls = thread.staged, as, forged }: Choice & { forged?: DryRun } = {},
    ) {
      const dryRun = forged ?? (await dryRunInOrder({ chain, thread }, from, calls)).dryRun
      const args = { tx_ids: idsOf(calls) }
      await logged(as ?? { name: 'simulate_batch', label: 'Dry-run on the chain', args }, () => ({
        resolved_ids: idsOf(calls),
        simulation: simulationReport(chain.id, calls, dryRun.simulation),
      }))
      return dryRun
    },

    /** Asks the wallet. The turn goes on without waiting for it. */
    async commit(
      dryRun: DryRun,
      {
        calls = thread.staged,
        as,
        sabotage,
        after = [],
      }: Choice & { sabotage?: Sabotage | undefined; after?: Step[] } = {},
    ) {
      const terms = await currentTerms(chain, dryRun.simulation.from)
      await turn.pause()
      const { name = 'evm_commit_txs', label = 'Ask the wallet to sign', args } = as ?? {}
      const batch: BatchRequest = {
        id: randomUUID(),
        callId: newCallId(),
        toolCall: { name, label, args: { ...args, tx_ids: idsOf(calls) } },
        threadId: thread.id,
        chainId: chain.id,
        dryRun,
        steps: calls.map((call, index) => ({
          id: randomUUID(),
          version: 1,
          call,
          ...(index === 0 && after.length === 0 && { terms }),
        })),
        after,
        expiresAt: Date.now() + (sabotage === 'expire-soon' ? 3000 : requestLifetimeMs),
        sabotage,
        followUp: 'not-due',
      }
      remove(calls)
      thread.batches.push(batch)
      turn.record({ kind: 'wallet-request', batch: structuredClone(batch) })
      onBatch(batch)
      return batch
    },

    /** Asks the wallet to sign a message. The turn goes on without waiting for it. */
    async requestSignature(proposal: MessageProposal, toolName?: string) {
      await turn.pause()
      const request: SignatureRequest = {
        ...proposal,
        id: randomUUID(),
        stageNumber: ++thread.stagedCount,
        version: 1,
        callId: newCallId(),
        toolName:
          toolName ?? (proposal.message.kind === 'solana' ? 'svm_sign_data' : 'evm_commit_message'),
        threadId: thread.id,
        chainId: chain.id,
        expiresAt: Date.now() + requestLifetimeMs,
        followUp: 'not-due',
      }
      thread.signatureRequests.push(request)
      turn.record({ kind: 'signature-request', request: structuredClone(request) })
      onSignatureRequest(request)
      return request
    },
  }
}
