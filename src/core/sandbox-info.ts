import * as z from 'zod/mini'

/** Of a builder's App. Unless it is `loaded`, the last good build goes on serving. */
export type PluginStatus =
  | { state: 'building' | 'loaded' }
  | {
      state: 'failed'
      message: string /** The compiler's own words. */
      output?: string | undefined
    }

const sandboxInfoSchema = z.object({
  backendUrl: z.string(),
  chain: z.object({ id: z.number(), name: z.string(), rpcUrl: z.string() }),
  /** These open the sandbox's private App and its callbacks. They guard nothing of value. */
  appKey: z.string(),
  accountToken: z.string(),
  apps: z.record(z.string(), z.object({ summary: z.string(), starters: z.array(z.string()) })),
})
export type SandboxInfo = z.infer<typeof sandboxInfoSchema>

/** What the local server tells the page, in `playground.json`. A static host has neither part. */
export const localServicesSchema = z.object({
  sandbox: z.optional(sandboxInfoSchema),
  /** `url` is on loopback, and passes everything on to `target`. */
  proxy: z.optional(z.object({ url: z.string(), target: z.string() })),
})
export type LocalServices = z.infer<typeof localServicesSchema>
