import { type Address, isAddressEqual } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { amountSchema, hashSchema, hexSchema } from '../base/schemas.ts'

export const callSchema = z.object({ to: addressSchema, value: amountSchema, data: hexSchema })
export type Call = z.infer<typeof callSchema>

const signer = { chainId: z.number(), from: addressSchema }

/** Exactly what the wallet would be asked for. */
const payloadSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('call'), ...signer, ...callSchema.shape }),
  z.object({
    kind: z.literal('typed-data'),
    ...signer,
    json: z.string(),
    /** Fields that came with it and that its types leave out. The wallet never sees them. */
    unsigned: z.optional(z.array(z.string())),
  }),
  z.object({ kind: z.literal('personal'), ...signer, bytes: hexSchema }),
  z.object({ kind: z.literal('unsupported'), reason: z.string(), raw: z.string() }),
])
export type Payload = z.infer<typeof payloadSchema>
export type MessagePayload = Extract<Payload, { kind: 'typed-data' | 'personal' }>
export type CallPayload = Extract<Payload, { kind: 'call' }>

const asset = {
  /** A token's address, or `native`. */
  asset: z.string(),
  symbol: z.optional(z.string()),
  decimals: z.optional(z.number()),
  tokenId: z.optional(z.string()),
}

/** The backend's account of a request. All of it is a claim, apart from `blockedBy`. */
const backendForecastSchema = z.object({
  covers: z.enum(['step', 'batch']),
  status: z.enum(['passed', 'failed', 'unavailable']),
  /** Why the backend forbids opening the wallet. */
  blockedBy: z.optional(z.string()),
  balanceChanges: z.array(
    z.object({
      ...asset,
      amount: amountSchema,
      direction: z.optional(z.enum(['in', 'out'])),
      account: z.optional(z.string()),
    }),
  ),
  approvals: z.array(
    z.object({
      ...asset,
      spender: z.string(),
      amount: z.optional(amountSchema),
      unlimited: z.boolean(),
      revoked: z.boolean(),
    }),
  ),
  fees: z.array(z.object({ ...asset, amount: amountSchema })),
  warnings: z.array(z.string()),
  guards: z.array(
    z.object({ name: z.string(), status: z.string(), message: z.optional(z.string()) }),
  ),
})
export type BackendForecast = z.infer<typeof backendForecastSchema>

/** One thing that the backend wants from the wallet. Steps that share a `requestId` are a batch. */
export const requestStepSchema = z.object({
  id: z.string(),
  requestId: z.string(),
  index: z.number(),
  count: z.number(),
  version: z.number(),
  /** When it lapses, in milliseconds, where the backend says. */
  expiresAt: z.optional(z.number()),
  /** The adapter's own note of how to answer this step. Nothing else reads it. */
  handle: z.string(),
  turnId: z.optional(z.string()),
  stageId: z.optional(z.string()),
  /** Set where two requests can name the same transaction. It is then sent for one of them at most. */
  sameAs: z.optional(z.string()),
  /** The backend takes its whole batch as one bundle. */
  mayBundle: z.optional(z.boolean()),
  label: z.optional(z.string()),
  tag: z.optional(z.string()),
  payload: payloadSchema,
  review: z.optional(backendForecastSchema),
  state: z.enum([
    'queued',
    'open',
    'attempted',
    'submitted',
    'confirmed',
    'rejected',
    'mismatched',
    'failed',
    'expired',
  ]),
  hash: z.optional(hashSchema),
  failure: z.optional(z.string()),
  /** It was sent, and its request then ended badly without a word on this step. */
  mayHaveLanded: z.optional(z.boolean()),
  /** Whether the App has taken up the outcome. It has a revision of its own. */
  followUp: z.optional(z.object({ revision: z.number(), state: z.enum(['due', 'done', 'lost']) })),
})
export type RequestStep = z.infer<typeof requestStepSchema>

export function isSettled({ state }: Pick<RequestStep, 'state'>): boolean {
  return !['queued', 'open', 'attempted', 'submitted'].includes(state)
}

/** Calls that run in order from one account on one chain. */
export interface Batch {
  chainId: number
  from: Address
  calls: Call[]
}

export function isSameCall(a: Call, b: Call): boolean {
  return isAddressEqual(a.to, b.to) && a.value === b.value && a.data === b.data
}

export const differenceSchema = z.object({
  field: z.string(),
  reviewed: z.string(),
  actual: z.string(),
})
export type Difference = z.infer<typeof differenceSchema>

/** Parsing has normalised addresses and hex, so equal values have equal text. */
export function payloadDifferences(reviewed: Payload, actual: Payload): Difference[] {
  if (reviewed.kind !== actual.kind) {
    return [{ field: 'kind', reviewed: reviewed.kind, actual: actual.kind }]
  }
  const actualFields = new Map(Object.entries(actual))
  return Object.entries(reviewed)
    .filter(([field]) => field !== 'unsigned')
    .map(([field, value]) => ({
      field,
      reviewed: String(value),
      actual: String(actualFields.get(field)),
    }))
    .filter((difference) => difference.reviewed !== difference.actual)
}
