import { decodeFunctionResult, encodeFunctionData, zeroAddress } from 'viem'
import { simulateBlocks } from 'viem/actions'
import type { Call } from '../request.ts'
import { revertReason } from '../revert-reason.ts'
import { batchRunnerAbi as abi, batchRunnerCode } from './batch-runner.ts'
import { createGauges } from './gauges.ts'
import { measureSteps } from './measure-steps.ts'
import { isUnstartable } from './rpc-failure.ts'
import { type Probe, type Run, type RunContext, revertedStep, unaffordableStep } from './run.ts'
import { watchlist } from './watchlist.ts'

const reader = '0x00000000000000000000000000000000a0111bed'

/** One call to a block, because a later call in the same block is charged too little gas. */
async function simulate({ client, batch, hints, block }: RunContext, calls: Call[]) {
  // Left alone, an idle chain would judge deadlines by the time of its last block.
  const start = BigInt(Math.max(Math.floor(hints.nowMs / 1000), Number(block.timestamp) + 1))
  const blocks = await simulateBlocks(client, {
    blockNumber: block.number,
    blocks: calls.map((call, index) => ({
      blockOverrides: { time: start + BigInt(index) },
      calls: [{ account: batch.from, ...call }],
      ...(index === 0 && { stateOverrides: [{ address: reader, code: batchRunnerCode }] }),
    })),
  })
  return calls.map((call, index) => {
    const outcome = blocks[index]?.calls[0]
    if (!outcome) throw new Error('The RPC left a call out of its answer.')
    return { ...outcome, call }
  })
}

/** Runs the calls, or as many of the first ones as the node is willing to start. */
async function rehearse(context: RunContext) {
  const { calls } = context.batch
  for (let count = calls.length; count > 0; count--) {
    try {
      return await simulate(context, calls.slice(0, count))
    } catch (error) {
      if (!isUnstartable(error)) throw error
    }
  }
  return []
}

/** Runs calls that have passed once more, with the probes before, between and after them. */
async function readAround(context: RunContext, calls: Call[], probes: Probe[]) {
  const data = encodeFunctionData({ abi, functionName: 'read', args: [probes] })
  // Sent from another account, so that the probes do not use up the sender's nonces.
  const read = { account: zeroAddress, to: reader, value: 0n, data } as const
  const outcomes = await simulate(context, [read, ...calls.flatMap((call) => [call, read])])
  if (outcomes.some(({ status }) => status !== 'success')) {
    throw new Error('The calls passed, but not while their effects were being measured.')
  }
  return outcomes
    .filter(({ call }) => call === read)
    .map(({ data }) => decodeFunctionResult({ abi, functionName: 'read', data }))
}

/** The exact simulation, on `eth_simulateV1`: once to learn what is touched, once to measure it. */
export async function runInBlocks(context: RunContext): Promise<Run> {
  const { batch, hints } = context
  const outcomes = await rehearse(context)
  // The node goes on after a failed call. A wallet would not.
  const failed = outcomes.find(({ status }) => status !== 'success')
  const passed = failed ? outcomes.slice(0, outcomes.indexOf(failed)) : outcomes
  const reverted = failed && revertedStep(revertReason(failed.data), failed.gasUsed)
  const logs = passed.flatMap((outcome) => outcome.logs ?? [])
  const gauges = createGauges(batch.from, watchlist(batch, hints, logs))

  try {
    const calls = passed.map(({ call }) => call)
    const readings = calls.length > 0 ? await readAround(context, calls, gauges.probes) : []
    const { steps, note } = measureSteps(gauges, passed, readings)
    const next = batch.calls[passed.length]
    if (!next) return { steps, note, approximate: false }
    const balance = gauges.native(readings.at(-1) ?? []) ?? context.balance
    const last = unaffordableStep(next, balance) ?? reverted
    if (!last) throw new Error(`The RPC would not start step ${passed.length + 1}.`)
    return { steps: [...steps, last], note, approximate: false }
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
