import { toHex } from 'viem'
import { decodeRevert } from '../revert-reason.ts'
import {
  answersFalse,
  type DryRun,
  type DryRunContext,
  falseStep,
  revertedStep,
  unaffordableStep,
} from './dry-run.ts'
import { revertDataOf } from './rpc-failure.ts'

/** The last resort, a plain `eth_call`. Later calls may depend on the first, so they are not run. */
export async function runFirstCall({
  client,
  batch,
  block,
  balance,
}: DryRunContext): Promise<DryRun> {
  const [call, ...rest] = batch.calls
  if (!call) return { steps: [], approximate: true }
  const unaffordable = unaffordableStep(call, balance)
  if (unaffordable) return { steps: [unaffordable], approximate: true }

  const request = { from: batch.from, to: call.to, data: call.data, value: toHex(call.value) }
  try {
    // Not viem's `call`, whose handling of OffchainLookup would rest on how the client was made.
    const answer = await client.request({
      method: 'eth_call',
      params: [request, toHex(block.number)],
    })
    if (answersFalse(call, answer)) return { steps: [falseStep()], approximate: true }
  } catch (error) {
    const data = revertDataOf(error)
    if (!data) throw error
    return { steps: [revertedStep(decodeRevert(data))], approximate: true }
  }

  const gasUsed = await client
    .request({ method: 'eth_estimateGas', params: [request] })
    .then(BigInt, () => undefined)
  const note =
    rest.length > 0
      ? 'This RPC can only try the first step, so the steps that depend on it were not simulated.'
      : 'This RPC can only say that the call passes, so its balance changes are unknown.'
  return {
    steps: [{ status: 'passed', gasUsed, changes: [], grants: [] }],
    note,
    approximate: true,
  }
}
