import * as z from 'zod/mini'

/** Of a builder's App. Unless it is `loaded`, the last good build goes on serving. */
export const pluginStatusSchema = z.union([
  z.object({ state: z.enum(['building', 'loaded']) }),
  z.object({
    state: z.literal('failed'),
    message: z.string(),
    /** The compiler's own words. */
    output: z.optional(z.string()),
  }),
])
export type PluginStatus = z.infer<typeof pluginStatusSchema>

/** On every answer of a backend whose chain is a fork. */
export const forkHeader = 'Sandbox-Fork'

const sandboxInfoSchema = z.object({
  backendUrl: z.string(),
  chain: z.object({
    id: z.number(),
    name: z.string(),
    rpcUrl: z.string(),
    /** Present when it is a fork, and so has a real chain's id. */
    fork: z.optional(z.object({ symbol: z.string() })),
  }),
  /** The id of each chain that is forked. `chain` is the first. */
  forks: z.optional(z.array(z.number())),
  /** These open the sandbox's private App and its callbacks. They guard nothing of value. */
  appKey: z.string(),
  accountToken: z.string(),
  /** With a plugin loaded, the backend answers only requests that carry this. */
  launchToken: z.optional(z.string()),
  apps: z.record(
    z.string(),
    z.object({
      summary: z.string(),
      starters: z.array(z.string()),
      models: z.optional(z.array(z.string())),
      /** The name in its manifest, when it is the builder's own. */
      plugin: z.optional(z.string()),
      /** The first prompt of the journey in that plugin's crate. */
      opening: z.optional(z.string()),
      /** No model can be asked, even if `models` names some. */
      hasNoModel: z.optional(z.boolean()),
    }),
  ),
})
export type SandboxInfo = z.infer<typeof sandboxInfoSchema>

export function ownAppNames(sandbox: SandboxInfo | undefined): string[] {
  return Object.entries(sandbox?.apps ?? {}).flatMap(([name, { plugin }]) => (plugin ? name : []))
}

/** What the local server tells the page, in `playground.json`. A static host has none of it. */
export const localServicesSchema = z.object({
  sandbox: z.optional(sandboxInfoSchema),
  /** `url` is on loopback, and passes everything on to `target`. */
  proxy: z.optional(z.object({ url: z.string(), target: z.string() })),
  /** The registry of ERC-7730 descriptors that `--descriptors` chose, or `off`. */
  descriptors: z.optional(z.string()),
})
export type LocalServices = z.infer<typeof localServicesSchema>
