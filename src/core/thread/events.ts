import * as z from 'zod/mini'
import { addressSchema } from '../base/address.ts'
import { descriptionSchema } from './description.ts'
import { contractFactsSchema } from './facts.ts'
import { outcomeSchema } from './outcome.ts'
import { foldedTextSchema } from './repeats.ts'
import { callSchema, requestStepSchema } from './request.ts'
import { simulationSchema } from './simulation.ts'

const text = z.optional(z.string())

const stamp = {
  /** Set where the protocol can deliver an event twice. An id is applied once. */
  id: text,
  /** Absent in old history, which then joins the latest turn. */
  turnId: text,
  /** The backend's clock, in milliseconds. */
  at: z.optional(z.number()),
}

const messageSchema = z.object({
  type: z.literal('message'),
  ...stamp,
  key: z.string(),
  sender: z.enum(['user', 'agent', 'system', 'notice', 'error']),
  text: z.string(),
  streaming: z.optional(z.boolean()),
  /** The turn's answer, stored under another key than the live text that led up to it. Files fix the name. */
  endsDrafts: z.optional(z.boolean()),
})

const routeSchema = z.object({
  tool: z.string(),
  /** The results that this step waits for. Empty when it is suggested at once. */
  after: z.array(z.string()),
  bindAs: text,
  /** Calls that the host makes by itself after this step. */
  enforced: z.array(z.string()),
})

const toolSchema = z.object({
  type: z.literal('tool'),
  ...stamp,
  key: z.string(),
  /** The key of the sub-agent that made this call. */
  parent: text,
  name: text,
  label: text,
  /** Arguments and results stay as the text that was sent, so that no digit is lost. */
  args: text,
  result: text,
  /** In the log only, in place of a result that repeats itself. */
  foldedResult: z.optional(foldedTextSchema),
  status: z.enum(['running', 'done', 'failed']),
  error: text,
  role: z.optional(z.enum(['stage', 'simulate', 'commit', 'sign', 'discard', 'read', 'task'])),
  /** The backend gave no name, so the role was inferred from the result's shape. */
  roleGuessed: z.optional(z.boolean()),
  simulated: z.optional(z.object({ passed: z.boolean(), stageIds: z.array(z.string()) })),
  /** Why a call or a simulation reverted. That is an ordinary result, and no error of the tool. */
  revert: text,
  /** A later result of some earlier call, on a protocol that does not say which. */
  isSequel: z.optional(z.boolean()),
  routes: z.optional(z.array(routeSchema)),
})

const taskSchema = z.object({
  type: z.literal('task'),
  ...stamp,
  key: z.string(),
  /** The key of the `task` call that started this sub-agent. */
  parent: z.string(),
  label: text,
  app: text,
  phase: text,
  status: z.enum(['running', 'done', 'failed']),
  summary: text,
})

const noteSchema = z.object({
  type: z.literal('note'),
  ...stamp,
  key: z.string(),
  parent: text,
  text: z.string(),
})

const rawSchema = z.object({
  type: z.literal('raw'),
  ...stamp,
  key: z.string(),
  name: z.string(),
  raw: z.string(),
  /** It was of a known type and could not be read, as against a type that is new to us. */
  malformed: z.boolean(),
})

const stagedSchema = z.object({
  id: z.string(),
  label: text,
  chainId: z.optional(z.number()),
  from: z.optional(addressSchema),
  /** Absent when the trace holds no exact calldata. */
  call: z.optional(callSchema),
  /** The App's own word for what it is, such as `swap`. */
  tag: text,
  /** The function signature that the App says it encoded. */
  signature: text,
})

const turnStateSchema = z.enum(['running', 'waiting', 'complete', 'interrupted', 'failed'])

export const threadEventSchema = z.discriminatedUnion('type', [
  messageSchema,
  toolSchema,
  taskSchema,
  noteSchema,
  rawSchema,
  z.object({
    type: z.literal('turn'),
    ...stamp,
    turnId: z.string(),
    state: turnStateSchema,
    /** The wallet request whose outcome started this turn. */
    cause: text,
  }),
  z.object({ type: z.literal('title'), ...stamp, title: z.string() }),
  z.object({
    type: z.literal('remove'),
    ...stamp,
    keys: z.array(z.string()),
    turnIds: z.array(z.string()),
  }),
  z.object({ type: z.literal('staged'), ...stamp, staged: stagedSchema }),
  z.object({
    type: z.literal('unstaged'),
    ...stamp,
    stageIds: z.array(z.string()),
    reason: z.enum(['requested', 'discarded']),
  }),
  /** From a protocol that lists what is staged: whatever else was staged has been dropped. */
  z.object({ type: z.literal('staged-only'), ...stamp, stageIds: z.array(z.string()) }),
  z.object({
    type: z.literal('step'),
    ...stamp,
    step: requestStepSchema,
    /** Read from the request's own route, so it wins against a copy of the same version. */
    direct: z.optional(z.boolean()),
    /** In the log only. The first step with this key holds the review, and the rest leave it out. */
    reviewKey: text,
  }),
  z.object({
    type: z.literal('simulation'),
    ...stamp,
    cardKey: z.string(),
    simulation: simulationSchema,
  }),
  z.object({
    type: z.literal('facts'),
    ...stamp,
    chainId: z.number(),
    facts: z.record(z.string(), z.optional(contractFactsSchema)),
  }),
  z.object({
    type: z.literal('description'),
    ...stamp,
    key: z.string(),
    description: descriptionSchema,
  }),
  /** The wallet that went with a prompt, counted from 0. No backend tells it again. */
  z.object({
    type: z.literal('wallet'),
    ...stamp,
    prompt: z.number(),
    wallet: z.optional(z.object({ address: addressSchema, chainId: z.number() })),
  }),
  z.object({ type: z.literal('outcome'), ...stamp, outcome: outcomeSchema }),
])

/** What every adapter turns its protocol into. A thread is a fold over these. */
export type ThreadEvent = z.infer<typeof threadEventSchema>
export type Message = z.infer<typeof messageSchema>
export type ToolCall = z.infer<typeof toolSchema>
export type RawEvent = z.infer<typeof rawSchema>
export type Route = z.infer<typeof routeSchema>
export type Staged = z.infer<typeof stagedSchema>
export type TurnState = z.infer<typeof turnStateSchema>

/** Something that shows in a turn. */
export type Entry =
  Message | ToolCall | z.infer<typeof taskSchema> | RawEvent | z.infer<typeof noteSchema>

/** Events that arrived together, and when they did by this machine's clock. */
export interface LogChunk {
  receivedAt: number
  events: ThreadEvent[]
}

/** Text that is still being written. It is never stored. */
export interface LiveText {
  key: string
  turnId: string
  revision: number
  text: string
}
