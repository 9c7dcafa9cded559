import * as z from 'zod/mini'

const names = z._default(z.array(z.string()), [])
const named = z._default(z.record(z.string(), z.string()), {})
const u64 = z.union([z.int(), z.bigint()])

const guardSchema = z.object({
  id: z.optional(z.string()),
  evm: z.nullish(
    z.object({
      contracts: named,
      selectors: named,
      allowed_contracts: names,
      approve_spenders: names,
      allowed_selectors: names,
      chain_ids: z._default(z.array(u64), []),
    }),
  ),
  svm: z.nullish(
    z.object({
      program_ids: named,
      discriminators: named,
      allowed_programs: names,
      allowed_discriminators: names,
      clusters: names,
    }),
  ),
  limits: z.nullish(z.object({ hard_cap: z.nullish(u64), confirm_cap: z.nullish(u64) })),
})

/** A skill as the SDK writes it into a manifest. */
export const skillSchema = z.object({
  id: z.string(),
  description: z._default(z.string(), ''),
  tags: names,
  injected_tools: names,
  sections: z.array(z.object({ name: z.string(), content: z.string() })),
  guard: z.nullish(guardSchema),
  hooks: z._default(z.array(z.object({ tool: z.string(), pre_call: names, post_call: names })), []),
  content_digest: z.string(),
})

export type Skill = z.infer<typeof skillSchema>
export type Guard = z.infer<typeof guardSchema>
