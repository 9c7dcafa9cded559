import * as z from 'zod/mini'
import { amountSchema } from '../../base/schemas.ts'

/** `input` counts the whole prompt, and `cached` is the part of it that the provider had kept. */
const tokensSchema = z.object({ input: z.number(), cached: z.number(), output: z.number() })

/** Something that joined the model's history. The host's words are routes and wallet outcomes. */
const additionSchema = z.object({
  from: z.enum(['user', 'host', 'tool']),
  /** The tool's name, for a result. */
  name: z.optional(z.string()),
  text: z.string(),
})

const callSchema = z.object({
  name: z.string(),
  /** As the model wrote them. */
  args: z.string(),
  /** When the host ran it. Absent until it has. */
  startedAt: z.optional(z.number()),
  ms: z.optional(z.number()),
})

/** One question to the model that drives a builder's own App. Only the sandbox can tell of these. */
export const modelStepSchema = z.object({
  /** Its place among the thread's steps, from 0. */
  index: z.number(),
  turnId: z.string(),
  model: z.string(),
  /** This and `tools` are left out where they are those of the step before. */
  system: z.optional(z.string()),
  tools: z.optional(
    z.array(z.object({ name: z.string(), description: z.string(), parameters: z.string() })),
  ),
  added: z.array(additionSchema),
  reasoning: z.string(),
  text: z.string(),
  calls: z.array(callSchema),
  /** The first three are a step under way. The rest say why it ended. */
  state: z.enum([
    'waiting',
    'thinking',
    'writing',
    'answered',
    'called-tools',
    'empty',
    'filtered',
    'cut-off',
    'prompt-cut',
    'stopped',
    'failed',
  ]),
  /** Why it failed, or why it is being asked again. */
  problem: z.optional(z.string()),
  /** By the sandbox's clock, in milliseconds. */
  startedAt: z.number(),
  /** The model's own time, without that of its calls. Absent while it is under way. */
  ms: z.optional(z.number()),
  /** Absent where the provider gave no count. */
  tokens: z.optional(tokensSchema),
  /** In billionths of a US dollar. Absent where the price is not known. */
  cost: z.optional(amountSchema),
})

export type ModelStep = z.infer<typeof modelStepSchema>
