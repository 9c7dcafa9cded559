import { type Address, isAddressEqual, pad } from 'viem'
import type { Call } from '../request.ts'
import type { Asset, BalanceChange, Grant } from './chain-simulation.ts'
import type { Gauges } from './gauges.ts'
import type { Readings, Step } from './run.ts'

function change(asset: Asset, before?: bigint, after?: bigint): BalanceChange[] {
  if (before === undefined || after === undefined || before === after) return []
  return after > before
    ? [{ asset, direction: 'in', amount: after - before }]
    : [{ asset, direction: 'out', amount: before - after }]
}

function changesBetween(gauges: Gauges, before: Readings, after: Readings): BalanceChange[] {
  const tokens = gauges.holdings.flatMap((holding) =>
    change(holding.token, holding.gauge(before), holding.gauge(after)).map((found) =>
      'id' in holding ? { ...found, tokenId: holding.id } : found,
    ),
  )
  return [...change('native', gauges.native(before), gauges.native(after)), ...tokens]
}

function isApproveCall({ to, data }: Call, token: Address, spender: Address): boolean {
  const start = `0x095ea7b3${pad(spender).slice(2)}`.toLowerCase()
  return isAddressEqual(to, token) && data.toLowerCase().startsWith(start)
}

/**
 * Turns the readings around each passed call into its changes and grants. `readings` has one more
 * entry than `passed`, taken before the first call.
 */
export function measureSteps(
  gauges: Gauges,
  passed: { call: Call; gasUsed: bigint }[],
  readings: readonly Readings[],
): { steps: Step[]; note: string | undefined } {
  const at = (index: number) => {
    const found = readings[index]
    if (found?.length !== gauges.probes.length) throw new Error('Some balances were not returned.')
    return found
  }

  const steps = passed.map(({ call, gasUsed }, index): Step => {
    const grants = gauges.permissions.flatMap((permission): Grant[] => {
      const { kind, token, spender, gauge } = permission
      const amount = gauge(at(index + 1))
      if (!amount) return []
      // Spending lowers an allowance too, so one that has not risen counts only if the call set it.
      const hasRisen = amount > (gauge(at(index)) ?? 0n)
      if (!hasRisen && (kind === 'operator' || !isApproveCall(call, token, spender))) return []
      if (kind === 'token') return [{ kind, token, spender, amount: permission.id }]
      if (kind === 'operator') return [{ kind, token, spender }]
      return [{ kind, token, spender, amount, remaining: gauge(at(passed.length)) }]
    })
    const changes = changesBetween(gauges, at(index), at(index + 1))
    return { status: 'passed', gasUsed, changes, grants }
  })

  const taken = readings.slice(0, passed.length + 1)
  const unread = gauges.holdings
    .filter((holding) => holding.kind !== 'fungible' || holding.hasMoved)
    .filter(({ gauge }) => taken.some((reading) => gauge(reading) === undefined))
  const tokens = [...new Set(unread.map(({ token }) => token))].join(', ')
  const note = `The balance of ${tokens} could not be read, so its changes are left out.`
  return { steps, note: tokens ? note : undefined }
}
