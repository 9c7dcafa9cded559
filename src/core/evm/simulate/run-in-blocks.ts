import { decodeFunctionResult, encodeFunctionData, zeroAddress } from 'viem'
import { simulateBlocks } from 'viem/actions'
import type { Call } from '../../thread/request.ts'
import { decodeRevert } from '../revert-reason.ts'
import { batchRunnerAbi as abi, batchRunnerCode } from './batch-runner.ts'
import {
  type DryRun,
  type DryRunContext,
  type Probe,
  revertedStep,
  unaffordableStep,
} from './dry-run.ts'
import { createGauges, witness } from './gauges.ts'
import { type Measured, measureSteps } from './measure-steps.ts'
import { isUnstartable } from './rpc-failure.ts'
import { watchlist } from './watchlist.ts'

/** Runs each list of calls in a block of its own. */
async function simulate({ client, batch, hints, block }: DryRunContext, lists: Call[][]) {
  // Left alone, an idle chain would judge deadlines by the time of its last block.
  const start = BigInt(Math.max(Math.floor(hints.nowMs / 1000), Number(block.timestamp) + 1))
  const blocks = await simulateBlocks(client, {
    blockNumber: block.number,
    blocks: lists.map((calls, index) => ({
      blockOverrides: { time: start + BigInt(index) },
      calls: calls.map((call) => ({ account: batch.from, ...call })),
      ...(index === 0 && { stateOverrides: [{ ...witness, code: batchRunnerCode }] }),
    })),
  })
  return (index: number, position = 0) => {
    const result = blocks[index]?.calls[position]
    if (!result) throw new Error('The RPC left a call out of its answer.')
    return result
  }
}

/** Runs the calls, or as many of the first ones as the node is willing to start. */
async function rehearse(context: DryRunContext) {
  const { calls } = context.batch
  for (let count = calls.length; count > 0; count--) {
    try {
      const tried = calls.slice(0, count)
      // One call to a block, because a later call in the same block is charged too little gas.
      const resultAt = await simulate(
        context,
        tried.map((call) => [call]),
      )
      return tried.map((call, index) => ({ ...resultAt(index), call }))
    } catch (error) {
      if (!isUnstartable(error)) throw error
    }
  }
  return []
}

/** Runs calls that have passed once more, each between two readings in its own block. */
async function readAround(
  context: DryRunContext,
  passed: Omit<Measured, 'before' | 'after'>[],
  probes: Probe[],
): Promise<Measured[]> {
  if (passed.length === 0) return []
  const data = encodeFunctionData({ abi, functionName: 'read', args: [probes] })
  // Sent from another account, so that the probes do not use up the sender's nonces.
  const read = { account: zeroAddress, to: witness.address, value: 0n, data } as const
  const resultAt = await simulate(
    context,
    passed.map(({ call }) => [read, call, read]),
  )
  return passed.map((step, index) => {
    if ([0, 1, 2].some((position) => resultAt(index, position).status !== 'success'))
      throw new Error('The calls passed, but not while their effects were being measured.')
    const readings = (position: number) =>
      decodeFunctionResult({ abi, functionName: 'read', data: resultAt(index, position).data })
    return { ...step, before: readings(0), after: readings(2) }
  })
}

/** The exact simulation, on `eth_simulateV1`: once to learn what is touched, once to measure it. */
export async function runInBlocks(context: DryRunContext): Promise<DryRun> {
  const { batch, hints } = context
  const results = await rehearse(context)
  // The node goes on after a failed call. A wallet would not.
  const failed = results.find(({ status }) => status !== 'success')
  const passed = failed ? results.slice(0, results.indexOf(failed)) : results
  const reverted = failed && revertedStep(decodeRevert(failed.data), failed.gasUsed)
  const logs = passed.flatMap((result) => result.logs ?? [])
  const gauges = createGauges(batch.from, watchlist(batch, hints, logs))

  try {
    const measured = await readAround(context, passed, gauges.probes)
    const run = { ...measureSteps(gauges, measured), approximate: false }
    const next = batch.calls[passed.length]
    if (!next || run.steps.at(-1)?.returnedFalse) return run
    const balance = gauges.native(measured.at(-1)?.after ?? []) ?? context.balance
    const last = unaffordableStep(next, balance) ?? reverted
    if (!last) throw new Error(`The RPC would not start step ${passed.length + 1}.`)
    return { ...run, steps: [...run.steps, last] }
  } catch (error) {
    // A revert that has been seen must block, whatever fails afterwards.
    if (!reverted) throw error
    const steps = passed.map(({ gasUsed }) => ({ gasUsed, changes: [], grants: [] }))
    return {
      steps: [...steps.map((step) => ({ ...step, status: 'passed' as const })), reverted],
      note: 'The balance changes of the earlier steps could not be read.',
      approximate: false,
    }
  }
}
