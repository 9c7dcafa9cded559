import {
  type Address,
  decodeEventLog,
  erc20Abi,
  isAddressEqual,
  maxUint256,
  zeroAddress,
} from 'viem'
import { toAddress } from '#core/base/address.ts'
import { type Asset, eth } from './assets.ts'
import type { Call, Chain } from './chain.ts'
import { failureReason, type Simulation, simulateCalls } from './simulate-calls.ts'

type Guard = { name: string; status: 'passed' | 'warning' | 'failed'; message: string }

/** Steps count from 1. */
export type DryRun = {
  simulation: Simulation
  /** Why the simulation failed, if it did. */
  failure: string | undefined
  /** Negative amounts leave the account. */
  changes: { step: number; asset: Asset; amount: bigint }[]
  approvals: { step: number; asset: Asset; spender: Address; amount: bigint }[]
  guards: Guard[]
  gas: { units: bigint; price: bigint }
}

export const denylistedAddress = toAddress('0xbad0000000000000000000000000000000000bad')

const transferToNobody = `0xa9059cbb${'0'.repeat(64)}`

/** What forbids signing, if anything does. */
export function blockingReason({ failure, guards }: DryRun) {
  return failure ?? guards.find(({ status }) => status === 'failed')?.message
}

function tokenEvents({ executions }: Simulation) {
  return executions.flatMap(({ logs, balances }, index) =>
    logs.flatMap(({ address, topics: [signature, ...topics], data }) => {
      const asset = balances
        .map(({ asset }) => asset)
        .find((probed) => probed.address && isAddressEqual(probed.address, address))
      if (!asset || !signature) return []
      try {
        const event = decodeEventLog({ abi: erc20Abi, topics: [signature, ...topics], data })
        return [{ ...event, asset, step: index + 1 }]
      } catch {
        return [] // Deposit and Withdraw, which the balance probes already cover.
      }
    }),
  )
}

function guard(name: string, tripped: boolean, status: Guard['status'], message: string): Guard {
  return tripped ? { name, status, message } : { name, status: 'passed', message: '' }
}

/**
 * Simulates a batch and works out what the backend says of it. The calls in `after` run first, and
 * are left out of the dry run. If one of them fails, it has no executions.
 */
export async function dryRunCalls(
  chain: Chain,
  from: Address,
  calls: Call[],
  { assumedBalance, after = [] }: { assumedBalance?: bigint; after?: Call[] } = {},
): Promise<DryRun> {
  const whole = await simulateCalls(chain, from, [...after, ...calls], assumedBalance)
  const executions = whole.executions.slice(after.length)
  const simulation = { ...whole, executions }
  const events = tokenEvents(simulation)
  const changes = executions.flatMap(({ balances }, index) =>
    balances
      .map(({ asset, before, after }) => ({ step: index + 1, asset, amount: after - before }))
      .filter(({ amount }) => amount !== 0n),
  )
  const approvals = events.flatMap(({ eventName, args, asset, step }) =>
    eventName === 'Approval' && isAddressEqual(args.owner, from)
      ? [{ step, asset, spender: args.spender, amount: args.value }]
      : [],
  )
  const recipients = [
    ...calls.map(({ to }) => to),
    // Redeeming shares or unwrapping burns tokens, which is logged as a transfer to nobody.
    ...events.flatMap(({ eventName, args }) =>
      eventName === 'Transfer' && args.to !== zeroAddress ? [args.to] : [],
    ),
    ...calls.flatMap(({ data }) => (data.startsWith(transferToNobody) ? [zeroAddress] : [])),
  ]
  const denied = recipients.find((to) => [denylistedAddress, zeroAddress].includes(toAddress(to)))
  const gas = {
    units: executions.reduce((sum, { gasUsed }) => sum + gasUsed, 0n),
    price: await chain.client.getGasPrice(),
  }
  const cost = calls.reduce((sum, { value }) => sum + value, gas.units * gas.price)
  const last = executions.at(-1)
  const opening = executions[0]?.balances.find(({ asset }) => !asset.address)?.before
  return {
    simulation,
    failure:
      last && last.status !== 'succeeded'
        ? `Step ${executions.length} fails: ${failureReason(last)}.`
        : undefined,
    changes,
    approvals,
    gas,
    guards: [
      guard('recipient_screening', !!denied, 'failed', `${denied} is on the sandbox's denylist.`),
      guard(
        'gas_funds',
        cost > (opening ?? assumedBalance ?? (await chain.balanceOf(from, eth))),
        'failed',
        `The account has too little ${chain.native.symbol} for the value and the gas.`,
      ),
      guard(
        'approval_limit',
        approvals.some(({ amount }) => amount === maxUint256),
        'warning',
        'An approval has no limit.',
      ),
    ],
  }
}
