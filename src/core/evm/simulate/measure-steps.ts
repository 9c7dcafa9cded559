import { type Address, type Hex, isAddressEqual, pad } from 'viem'
import type { Asset, BalanceChange, Grant } from '../../thread/chain-simulation.ts'
import type { Call } from '../../thread/request.ts'
import {
  answersFalse,
  type DryRun,
  falseStep,
  type Readings,
  type SimulatedStep,
} from './dry-run.ts'
import { type Gauges, witness } from './gauges.ts'

function change(asset: Asset, before?: bigint, after?: bigint): BalanceChange[] {
  if (before === undefined || after === undefined || before === after) return []
  return after > before
    ? [{ asset, direction: 'in', amount: after - before }]
    : [{ asset, direction: 'out', amount: before - after }]
}

function nativeFaceOf({ holdings }: Gauges, readings: Readings): DryRun['nativeFace'] {
  for (const { token, ofWitness } of holdings) {
    const seen = ofWitness?.(readings)
    if (seen && seen > 99_999n && `${witness.balance}`.startsWith(`${seen}`))
      return { token, scale: 10n ** BigInt(`${witness.balance}`.length - `${seen}`.length) }
  }
  return undefined
}

function changesBetween(gauges: Gauges, before: Readings, after: Readings): BalanceChange[] {
  const native = change('native', gauges.native(before), gauges.native(after))
  // The coin's own row is the one to keep, since a token can claim any balance.
  const face = native.length > 0 ? nativeFaceOf(gauges, before) : undefined
  const tokens = gauges.holdings
    .filter(({ token }) => token !== face?.token)
    .flatMap((holding) =>
      change(holding.token, holding.gauge(before), holding.gauge(after)).map((found) =>
        'id' in holding ? { ...found, tokenId: holding.id } : found,
      ),
    )
  return [...native, ...tokens]
}

function isApproveCall({ to, data }: Call, token: Address, spender: Address): boolean {
  const start = `0x095ea7b3${pad(spender).slice(2)}`.toLowerCase()
  return isAddressEqual(to, token) && data.toLowerCase().startsWith(start)
}

/** A call that did not revert, with readings from the same instant, so that no interest accrues between them. */
export interface Measured {
  call: Call
  gasUsed: bigint
  data: Hex
  before: Readings
  after: Readings
}

/** Turns the readings around each call into its changes and grants, up to one that a token refuses. */
export function measureSteps(gauges: Gauges, passed: Measured[]): Omit<DryRun, 'approximate'> {
  const taken = passed.flatMap(({ before, after }) => [before, after])
  if (taken.some(({ length }) => length !== gauges.probes.length))
    throw new Error('Some balances were not returned.')
  const last = taken.at(-1) ?? []

  const all = passed.map(({ call, gasUsed, data, before, after }): SimulatedStep => {
    const grants = gauges.permissions.flatMap((permission): Grant[] => {
      const { kind, token, spender, gauge } = permission
      const amount = gauge(after)
      if (!amount) return []
      // Spending lowers an allowance too, so one that has not risen counts only if the call set it.
      const hasRisen = amount > (gauge(before) ?? 0n)
      if (!hasRisen && (kind === 'operator' || !isApproveCall(call, token, spender))) return []
      if (kind === 'token') return [{ kind, token, spender, amount: permission.id }]
      if (kind === 'operator') return [{ kind, token, spender }]
      return [{ kind, token, spender, amount, remaining: gauge(last) }]
    })
    const changes = changesBetween(gauges, before, after)
    // A few tokens answer false even when they have done as asked.
    const hasActed = before.some(({ value }, index) => value !== after[index]?.value)
    if (answersFalse(call, data) && !hasActed) return falseStep(gasUsed)
    return { status: 'passed', gasUsed, changes, grants }
  })

  const refused = all.findIndex((step) => step.returnedFalse)
  const steps = refused < 0 ? all : all.slice(0, refused + 1)

  const unread = gauges.holdings
    .filter((holding) => holding.kind !== 'fungible' || holding.hasMoved)
    .filter(({ gauge }) => taken.some((reading) => gauge(reading) === undefined))
  const tokens = [...new Set(unread.map(({ token }) => token))].join(', ')
  const note = `The balance of ${tokens} could not be read, so its changes are left out.`
  return { steps, note: tokens ? note : undefined, nativeFace: nativeFaceOf(gauges, last) }
}
