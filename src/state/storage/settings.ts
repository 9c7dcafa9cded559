import * as z from 'zod/mini'
import { protocols } from '#core/thread/protocols.ts'
import { abiFunctionSchema } from '#core/thread/recording/abi-function.ts'

const customChainSchema = z.object({
  id: z.number(),
  name: z.string(),
  symbol: z.string(),
  rpcUrl: z.string(),
})
export type CustomChain = z.infer<typeof customChainSchema>

const connectionSchema = z.object({
  url: z.string(),
  model: z.optional(z.string()),
  /** Set when the user has overridden detection. */
  protocol: z.optional(z.enum(protocols)),
})
export type SavedConnection = z.infer<typeof connectionSchema>

export const settingsSchema = z.object({
  clientId: z.string(),
  theme: z.enum(['system', 'light', 'dark']),
  /** Backends that the user has chosen, latest first. A link to one of them connects at once. */
  connections: z.array(connectionSchema),
  /** Chains that the user added, and known ones that they gave an RPC. */
  chains: z.array(customChainSchema),
  /** Chains whose public RPC the user has agreed to. */
  publicRpcs: z.array(z.number()),
  /** ABIs that the user pasted, by chain id and then by contract. */
  abis: z.record(z.string(), z.record(z.string(), z.array(abiFunctionSchema))),
  /** ERC-7730 descriptors that the user pasted, as JSON text, by chain id and then by contract. */
  descriptors: z.optional(z.record(z.string(), z.record(z.string(), z.string()))),
  /** The URL of a registry of descriptors, or `off`. */
  descriptorRegistry: z.optional(z.string()),
})

export function initialSettings(): z.infer<typeof settingsSchema> {
  return { clientId: '', theme: 'system', connections: [], chains: [], publicRpcs: [], abis: {} }
}
