import { type Hex, maxUint256 } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { asText } from '#core/base/json.ts'
import { blockingReason, type DryRun } from '../chain/dry-run-calls.ts'
import type { StagedCall } from '../engine/batch-request.ts'
import { dryRunInOrder } from '../engine/dry-run-in-order.ts'
import type { Host } from '../engine/host.ts'
import type { ToolCall } from '../engine/thread.ts'
import { parametersOf } from '../engine/tool.ts'
import { encodeCall, isBytes } from './encode-call.ts'
import { noteSimulation, supersededCalls } from './failed-calls.ts'
import {
  chainField,
  type HostTool,
  integerSchema,
  readArguments,
  requireChain,
  requireContract,
  requireWallet,
} from './host-tool.ts'

const encoded = { signature: z.nullish(z.string()), args: z.nullish(z.array(z.unknown())) }
/** Strict, because a mistyped key would stage a plain transfer in place of the call. */
const dataSchema = z.strictObject({
  ...encoded,
  encode: z.nullish(z.strictObject(encoded)),
  raw: z.nullish(z.string()),
})

const stageSchema = z.object({
  ...chainField,
  to: addressSchema,
  description: z.nullish(z.string()),
  kind: z.nullish(z.string()),
  value: z.nullish(integerSchema.check(z.refine((wei) => wei >= 0n && wei <= maxUint256))),
  data: z.nullish(z.union([z.string(), dataSchema])),
})

/** Beside a signature, an empty `raw` is a placeholder. Any other must say the same. */
function calldataOf(data: z.infer<typeof stageSchema>['data']) {
  const fields: z.infer<typeof dataSchema> = typeof data === 'string' ? { raw: data } : (data ?? {})
  const { signature, args } = fields.encode?.signature ? fields.encode : fields
  const raw = fields.raw || '0x'
  if (!isBytes(raw)) throw new Error('data.raw must be 0x and an even number of hex digits.')
  if (!signature) {
    if (args?.length || fields.encode?.args?.length)
      throw new Error('data has args and no signature.')
    return { data: raw as Hex, signature: '', args: [] }
  }
  const call = encodeCall(signature, args ?? [])
  if (raw !== '0x' && raw.toLowerCase() !== call.data) {
    throw new Error('data.raw differs from what the signature and its args encode to. Give one.')
  }
  return { data: call.data, signature, args: (args ?? []).map(asText) }
}

const idSchema = z.union([
  integerSchema,
  z.pipe(
    z.object({ id: integerSchema }),
    z.transform(({ id }) => id),
  ),
  z.pipe(
    z.object({ pending_tx_id: integerSchema }),
    z.transform(({ pending_tx_id }) => pending_tx_id),
  ),
])
const ids = z.nullish(z.array(idSchema))
const choiceSchema = z.object({
  tx_ids: ids,
  pending_tx_ids: ids,
  transactions: ids,
  pending_tx_id: z.nullish(idSchema),
})

/** The ids that a call names, under any key that Aomi has used for them. */
export function namedIds(call: ToolCall): bigint[] {
  const { tx_ids, pending_tx_ids, transactions, pending_tx_id } = readArguments(call, choiceSchema)
  // A model may fill the keys that it does not mean with an empty list.
  const listed = [tx_ids, pending_tx_ids, transactions].find((list) => list?.length)
  return listed ?? (pending_tx_id == null ? [] : [pending_tx_id])
}

/** The staged calls that a call names, in its order. With none named, all but the `leftOut`. */
function chosenCalls(host: Host, call: ToolCall, leftOut: StagedCall[] = []) {
  const staged = host.staged()
  const named = namedIds(call)
  if (new Set(named).size < named.length) throw new Error('An id is named twice.')
  const calls = named.map((id) => {
    const found = staged.find((each) => BigInt(each.id) === id)
    if (found) return found
    const isRequested = host.requested().some((step) => BigInt(step.call.id) === id)
    const why = isRequested ? 'has already gone to the wallet' : 'is not staged'
    throw new Error(`Transaction ${id} ${why}. Staged now: [${staged.map((each) => each.id)}].`)
  })
  if (staged.length === 0) throw new Error('Nothing is staged.')
  return named.length > 0 ? calls : staged.filter((each) => !leftOut.includes(each))
}

/** What a call that names no ids passes over, so that a failed call cannot sink its correction. */
const passedOver = (host: Host, call: ToolCall) =>
  namedIds(call).length > 0 ? [] : supersededCalls(host)

function atFault(calls: StagedCall[], dryRun: DryRun): StagedCall[] {
  const ran = dryRun.simulation.executions.length
  if (dryRun.failure) return calls.slice(ran - 1, ran)
  return blockingReason(dryRun) ? calls : []
}

function senderOf(host: Host, calls: { from: string }[]) {
  const wallet = requireWallet(host)
  const foreign = calls.find(({ from }) => from !== wallet)
  if (!foreign) return wallet
  throw new Error(`That was staged for ${foreign.from}, and the wallet is now ${wallet}.`)
}

const choiceParameters = parametersOf({
  tx_ids: [{ type: 'array', items: { type: 'integer' } }, 'The staged ids, in order.'],
})

export const stageTool: HostTool = {
  names: ['stage_tx', 'evm_stage_tx'],
  description: 'Stages a transaction without sending it. Simulate it next, then commit it.',
  parameters: parametersOf({
    to: ['string', 'The recipient or contract.'],
    description: ['string', 'What it does, for the user.'],
    data: [
      {
        type: 'object',
        properties: {
          raw: { type: 'string' },
          encode: {
            type: 'object',
            properties: { signature: { type: 'string' }, args: { type: 'array', items: {} } },
          },
        },
      },
      'Either {"raw":"0x…"}, or {"encode":{"signature":"approve(address,uint256)","args":[…]}}.',
    ],
    'value?': ['string', 'The native coin to send, in wei.'],
    'kind?': ['string', 'A word for the sort of transaction.'],
    'chain_id?': ['integer', "The chain. Leave it out for the wallet's."],
  }),
  async run(host, call) {
    const { to, chain_id, description, kind, value, data } = readArguments(call, stageSchema)
    requireChain(host, chain_id)
    const label = description ?? ''
    const proposal = {
      to,
      label,
      kind: kind ?? 'contract_call',
      value: value ?? 0n,
      ...calldataOf(data),
    }
    // Such a call succeeds and does nothing, so no simulation would show the missing contract.
    // An empty chain lacks them all, and what is staged there can still be judged by its bytes.
    if (proposal.signature && !host.chain.isEmpty) await requireContract(host.chain, to)
    const result = await host.stage(requireWallet(host), proposal, {
      ...call,
      label: label || call.label,
    })
    return { result, value: result.pending_tx_id, stagedId: result.pending_tx_id }
  },
}

/** Without it, a model takes a swap that moves nothing for a broken one. */
const emptyChainNote =
  'This local chain has none of the real contracts, so a call to one does nothing here.'

export const simulateTool: HostTool = {
  names: ['simulate_batch', 'evm_simulate', 'evm_simulate_batch'],
  description: 'Dry-runs staged transactions in order.',
  parameters: choiceParameters,
  async run(host, call) {
    const leftOut = passedOver(host, call)
    const calls = chosenCalls(host, call, leftOut)
    const dryRun = await host.simulate(senderOf(host, calls), { calls, as: call })
    noteSimulation(host, calls, atFault(calls, dryRun))
    const reason = blockingReason(dryRun)
    const balance_changes = dryRun.changes.map(({ step, asset, amount }) => ({
      ...{ step, symbol: asset.symbol, decimals: asset.decimals },
      amount: `${amount}`,
    }))
    // The trace has the whole report. Its logs would fill a model's context, and tell it nothing.
    const resolved_ids = calls.map(({ id }) => id)
    const left_out_after_failing = leftOut.length > 0 ? leftOut.map(({ id }) => id) : undefined
    const result = {
      resolved_ids,
      left_out_after_failing,
      batch_success: !reason,
      reason,
      balance_changes,
      note: host.chain.isEmpty ? emptyChainNote : undefined,
    }
    return { result, failed: reason !== undefined }
  },
}

export const commitTool: HostTool = {
  names: ['commit_txs', 'evm_commit_txs', 'commit_tx'],
  description: 'Asks the wallet to send staged transactions. Its answer comes in a later turn.',
  parameters: choiceParameters,
  async run(host, call) {
    const leftOut = passedOver(host, call)
    const calls = chosenCalls(host, call, leftOut)
    const place = { chain: host.chain, thread: host.turn.thread }
    const { dryRun, after } = await dryRunInOrder(place, senderOf(host, calls), calls)
    const { discarded } = await host.discard({ calls: leftOut })
    const batch = await host.commit(dryRun, { calls, after, as: call })
    const reason = blockingReason(dryRun)
    const status = reason ? { status: 'blocked', reason } : { status: 'pending_approval' }
    const result = {
      ...{ ...status, chain_id: batch.chainId, tx_ids: calls.map(({ id }) => id) },
      ...(after.length > 0 && { waits_for_tx_ids: after.map((step) => step.call.id) }),
      ...(discarded.length > 0 && { discarded_after_failing: discarded }),
    }
    return { result, awaits: batch.id }
  },
}

export const discardTool: HostTool = {
  names: ['evm_discard_tx'],
  description: 'Discards staged transactions.',
  parameters: choiceParameters,
  run: async (host, call) => ({
    result: await host.discard({ calls: chosenCalls(host, call), as: call }),
  }),
}
