import * as z from 'zod/mini'
import { amountSchema, idSchema, lenient, maybe } from '../../base/schemas.ts'
import type { BackendForecast } from '../../thread/request.ts'

const text = lenient(z.string())
const flag = lenient(z.boolean())
const asset = {
  asset: z.string(),
  symbol: text,
  decimals: lenient(z.int().check(z.gte(0), z.lte(77))),
  tokenId: lenient(idSchema),
}

const rowsSchema = {
  balanceChanges: z.object({
    ...asset,
    amount: amountSchema,
    direction: lenient(z.enum(['in', 'out'])),
    account: text,
  }),
  approvals: z.object({
    ...asset,
    spender: z.string(),
    kind: text,
    amount: maybe(z.unknown()),
    approved: flag,
    unlimited: flag,
  }),
  fees: z.object({ ...asset, amount: amountSchema }),
}

const rows = maybe(z.array(z.unknown()))
const verdict = z.object({ eligibility: z.string(), reasonCode: text })

export const forecastFields = {
  simulation: maybe(
    z.object({
      status: z.string(),
      balanceChanges: rows,
      approvals: rows,
      fees: rows,
      warnings: maybe(z.array(z.string())),
      guards: maybe(z.array(z.object({ name: z.string(), status: z.string(), message: text }))),
    }),
  ),
  transactionSafety: maybe(
    z.object({
      authority: maybe(verdict),
      decision: maybe(verdict),
      assessment: lenient(z.object({ findings: z.array(z.object({ message: z.string() })) })),
    }),
  ),
}

type ForecastFields = z.infer<z.ZodMiniObject<typeof forecastFields>>

/** Aomi's rule for when the wallet may open. A safety decision, where there is one, decides alone. */
function blockedBy({ simulation, transactionSafety: safety }: ForecastFields): string | undefined {
  if (safety) {
    const verdicts = [safety.authority, safety.decision]
    const refusals = verdicts.filter((verdict) => verdict?.eligibility !== 'eligible')
    if (refusals.length === 0) return undefined
    const [refusal] = refusals
    const reason = refusal?.reasonCode ?? refusal?.eligibility ?? 'no decision'
    return `The backend's safety check does not allow it (${reason}).`
  }
  if (!simulation) return undefined
  const guard = simulation.guards?.find(({ status }) => status !== 'passed' && status !== 'warning')
  if (guard) {
    const outcome = guard.status === 'failed' ? 'failed' : 'could not run'
    return `The backend's guard "${guard.name}" ${outcome}${guard.message ? `: ${guard.message}` : '.'}`
  }
  if (simulation.status === 'passed') return undefined
  const outcome = simulation.status === 'failed' ? 'failed' : 'could not run'
  const [warning] = simulation.warnings ?? []
  return `The backend's simulation ${outcome}${warning ? `: ${warning}` : '.'}`
}

export function readForecast(
  request: ForecastFields,
  covers: BackendForecast['covers'],
): BackendForecast | undefined {
  const { simulation, transactionSafety: safety } = request
  if (!simulation && !safety) return undefined

  let unreadable = 0
  function readRows<Row>(schema: z.ZodMiniType<Row>, items: unknown[] = []): Row[] {
    const readable = items.flatMap((item) => schema.safeParse(item).data ?? [])
    unreadable += items.length - readable.length
    return readable
  }

  const { status } = simulation ?? {}
  return {
    covers,
    status: status === 'passed' || status === 'failed' ? status : 'unavailable',
    blockedBy: blockedBy(request),
    balanceChanges: readRows(rowsSchema.balanceChanges, simulation?.balanceChanges),
    approvals: readRows(rowsSchema.approvals, simulation?.approvals).map(
      ({ kind, approved, unlimited, amount, ...approval }) => ({
        ...approval,
        // An approval stays in view even when its amount cannot be read.
        amount: amount === undefined ? undefined : readRows(amountSchema, [amount])[0],
        unlimited: unlimited === true || (kind === 'operator' && approved !== false),
        revoked: approved === false,
      }),
    ),
    fees: readRows(rowsSchema.fees, simulation?.fees),
    guards: simulation?.guards ?? [],
    warnings: [
      ...(simulation?.warnings ?? []),
      ...(safety?.assessment?.findings.map(({ message }) => message) ?? []),
      ...(unreadable > 0 ? [`${unreadable} of the review's amounts could not be read.`] : []),
    ],
  }
}
