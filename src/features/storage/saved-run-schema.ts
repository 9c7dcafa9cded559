import * as z from 'zod/mini'
import type { ErrorCode } from '#core/base/errors.ts'
import { addressSchema } from '#core/base/schemas.ts'
import type { CardState } from '#core/thread/cards.ts'
import { threadEventSchema } from '#core/thread/events.ts'
import { modelStepSchema } from '#core/thread/model/model-step.ts'
import { protocols } from '#core/thread/protocols.ts'
import type { SavedRun } from '#state/storage/database.ts'

/** JSON drops a field that is `undefined`, and this puts it back. */
function orUndefined<Value>(schema: z.ZodMiniType<Value>) {
  return z._default(z.union([schema, z.undefined()]), undefined as never) as z.ZodMiniType<
    Value | undefined
  >
}

/** As the page itself writes one. Every view of a thread or a run takes that for granted. */
function isBackendUrl(text: string): boolean {
  if (!/^https?:/.test(text) || !URL.canParse(text)) return false
  const { origin, pathname } = new URL(text)
  return text === (origin + pathname).replace(/\/$/, '')
}
export const backendUrlSchema = z.string().check(z.refine(isBackendUrl))

/** A `Date` holds no other. */
export const timeSchema = z.number().check(z.gte(0), z.lte(8e15))

export const logSchema = z.array(
  z.object({ receivedAt: timeSchema, events: z.array(threadEventSchema) }),
)

const toolsSchema = z.array(z.object({ name: z.string(), description: z.string() }))

const checkSchema = z.object({
  id: z.string(),
  title: z.string(),
  severity: z.enum(['required', 'warning']),
  turn: orUndefined(z.number()),
  status: z.enum(['pending', 'passed', 'failed', 'warning', 'not-evaluated']),
  expected: z.string(),
  observed: z.string(),
  tools: z.exactOptional(z.object({ expected: toolsSchema, chosen: toolsSchema })),
})

const turnSchema = z.object({
  prompt: z.string(),
  turnId: orUndefined(z.string()),
  tools: z.array(z.string()),
  answer: z.string(),
  isAnswered: z.optional(z.boolean()),
  durationMs: z.optional(z.number()),
  firstWordMs: z.optional(z.number()),
  toolErrors: z.optional(z.number()),
})

const reviewSchema = z.object({
  state: z.custom<CardState>((state) => typeof state === 'string'),
  headline: z.string(),
  chainId: z.optional(z.number()),
  from: z.optional(addressSchema),
  blockedBy: z.optional(z.string()),
  credits: z.optional(z.array(z.string())),
  steps: z.array(z.object({ does: z.array(z.string()), claimedLabel: z.optional(z.string()) })),
  risks: z.array(
    z.object({
      level: z.enum(['serious', 'caution', 'unchecked']),
      rule: z.string(),
      text: z.string(),
      step: z.optional(z.number()),
    }),
  ),
})

const errorSchema = z.object({
  code: z.exactOptional(z.custom<ErrorCode>((code) => typeof code === 'string')),
  message: z.string(),
  hint: z.string(),
  detail: orUndefined(z.string()),
})

const callSchema = z.object({
  name: z.string(),
  status: z.enum(['running', 'done', 'failed']),
  args: z.optional(z.string()),
  result: z.optional(z.string()),
})

const usageSchema = z.object({
  model: z.string(),
  steps: z.number(),
  tokens: modelStepSchema.shape.tokens,
  uncountedSteps: z.number(),
  costUsd: z.optional(z.number().check(z.refine((cost) => cost === 0 || cost >= 1e-9))),
  unpricedSteps: z.number(),
})

export const savedRunSchema: z.ZodMiniType<SavedRun> = z.object({
  id: z.string(),
  journeyId: z.string(),
  textDigest: z.string(),
  backendUrl: backendUrlSchema,
  app: z.string(),
  batchAt: timeSchema,
  wasStopped: z.boolean(),
  run: z.object({
    story: z.string(),
    app: z.string(),
    release: z.optional(z.string()),
    model: orUndefined(z.string()),
    protocol: z.enum(protocols),
    startedAt: timeSchema,
    durationMs: z.number(),
    verdict: z.enum(['running', 'passed', 'failed', 'unjudged', 'error']),
    error: z.exactOptional(errorSchema),
    checks: z.array(checkSchema),
    turns: z.array(turnSchema),
    problems: z.array(z.string()),
    reviews: z.exactOptional(z.array(reviewSchema)),
    toolCalls: z.number(),
    calls: z.optional(z.array(callSchema)),
    usage: z.optional(z.array(usageSchema)),
    log: logSchema,
  }),
})
