import * as z from 'zod/mini'
import { fieldsOf } from '../../base/fields-of.ts'
import { hashSchema, idSchema, lenient, maybe } from '../../base/schemas.ts'
import type { Payload, RequestStep } from '../../thread/request.ts'
import { readSignPayload, readTransaction, unsupported } from '../read-payload.ts'
import { forecastFields, readForecast } from './read-forecast.ts'

const text = lenient(z.string())
const items = maybe(z.array(z.unknown()))
const handlePrefix = 'action:'

export const actionSchema = z.object({
  id: z.string(),
  revision: z.int(),
  state: z.string(),
  expires_at: lenient(z.number()),
  request: z.looseObject({
    type: z.string(),
    transactions: items,
    payloads: items,
    commitStages: items,
    description: text,
    ...forecastFields,
  }),
  result: lenient(
    z.object({
      status: text,
      reason: text,
      legs: lenient(
        z.array(
          z.object({ id: z.string(), status: z.string(), transactionId: text, reason: text }),
        ),
      ),
    }),
  ),
})
export type Action = z.infer<typeof actionSchema>

export function isActionStep({ handle }: RequestStep): boolean {
  return handle.startsWith(handlePrefix)
}

export function chainOf({ payload }: RequestStep): number | undefined {
  return payload.kind === 'unsupported' ? undefined : payload.chainId
}

function payloadsOf({ request }: Action): Payload[] {
  const refuse = (reason: string) => [unsupported(reason, request)]
  const brokers = [request, ...(request.transactions ?? [])].map(
    (one) => fieldsOf(one).broadcaster ?? 'wallet',
  )
  if (request.type === 'execute_svm' || request.chainFamily === 'svm') {
    return refuse('It is a Solana request, and the playground signs only on EVM chains.')
  }
  if (
    brokers.some((broadcaster) => broadcaster !== 'wallet') ||
    (request.type === 'sign' && request.executionKind !== 'message')
  ) {
    return refuse("Aomi would send this itself, so it can be approved only in Aomi's own app.")
  }
  if (request.type === 'execute_evm' && request.transactions?.length)
    return request.transactions.map(readTransaction)
  if (request.type === 'sign' && request.payloads?.length) {
    return request.payloads.map((payload) =>
      readSignPayload(payload, { chainId: request.chainId, signer: request.signer }),
    )
  }
  return refuse(`The playground does not know a request of type "${request.type}".`)
}

/** A request to sign has an expiry of its own, as Unix seconds or as a date. */
function expiryOf({ expires_at, request: { expiresAt } }: Action): number | undefined {
  const own = /^\d+$/.test(`${expiresAt}`) ? Number(expiresAt) * 1000 : Date.parse(`${expiresAt}`)
  const times = [expires_at ? expires_at * 1000 : NaN, own].filter(Number.isFinite)
  return times.length > 0 ? Math.min(...times) : undefined
}

function stateOf(action: Action, leg: { status: string } | undefined): RequestStep['state'] {
  if (leg && leg.status !== 'submitted') return leg.status === 'rejected' ? 'rejected' : 'failed'
  const { state } = action
  if (state === 'pending') return (expiryOf(action) ?? Infinity) < Date.now() ? 'expired' : 'open'
  if (state === 'completed') return 'confirmed'
  return state === 'submitted' || state === 'rejected' || state === 'expired' ? state : 'failed'
}

/** An Action as steps. One that points to Commits has none: those are signed, and it never is. */
export function readAction(action: Action): RequestStep[] {
  const { id, revision, request, result } = action
  if (request.commitStages?.length) return []
  return payloadsOf(action).map((payload, index, { length: count }) => {
    const { label, kind, pending_tx_id } = fieldsOf(request.transactions?.[index])
    const stage = idSchema.safeParse(pending_tx_id).data
    const leg = result?.legs?.find((one) => one.id === `leg_${index + 1}`)
    const state = stateOf(action, leg)
    return {
      id: `${id}:${index}`,
      requestId: id,
      index,
      count,
      version: revision,
      expiresAt: expiryOf(action),
      handle: handlePrefix + request.type,
      mayBundle: (count > 1 && payload.kind === 'call') || undefined,
      stageId: stage && `evm:${stage}`,
      label: typeof label === 'string' ? label : request.description,
      tag: typeof kind === 'string' ? kind : undefined,
      payload,
      review: readForecast(request, 'batch'),
      state,
      hash: hashSchema.safeParse(leg?.transactionId).data,
      failure: leg?.reason ?? result?.reason,
      mayHaveLanded:
        (leg?.status === 'submitted' && ['failed', 'rejected', 'expired'].includes(state)) ||
        undefined,
    }
  })
}
