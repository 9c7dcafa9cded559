import * as z from 'zod/mini'

/** What the local server tells the page about the sandbox beside it, in `playground.json`. */
export const sandboxInfoSchema = z.object({
  backendUrl: z.string(),
  chain: z.object({ id: z.number(), name: z.string(), rpcUrl: z.string() }),
  /** Opens the sandbox's private App. It guards nothing of value, and the page shows it. */
  appKey: z.string(),
  apps: z.record(z.string(), z.object({ summary: z.string(), starters: z.array(z.string()) })),
})

export type SandboxInfo = z.infer<typeof sandboxInfoSchema>
