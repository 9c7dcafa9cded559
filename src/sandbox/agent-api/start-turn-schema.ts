import * as z from 'zod/mini'
import { addressSchema } from './read-request.ts'

const text = z.nullish(z.string())
const positive = z.nullish(z.int().check(z.positive()))
const freeForm = z.optional(z.record(z.string(), z.unknown()))
const broadcaster = z.optional(z.enum(['wallet', 'hosted', 'venue']))

const userState = z.strictObject({
  connection: z.optional(
    z.strictObject({
      is_connected: z.optional(z.boolean()),
      provider: text,
      provider_label: text,
      auth_method: text,
    }),
  ),
  evm: z.optional(
    z.strictObject({
      address: z.nullish(addressSchema),
      chain_id: positive,
      ens_name: text,
      broadcaster,
    }),
  ),
  svm: z.optional(
    z.strictObject({
      address: text,
      cluster: text,
      wallet_name: text,
      transport: text,
      capabilities: z.optional(z.array(z.string())),
      broadcaster,
    }),
  ),
  preferences: freeForm,
  ext: freeForm,
})

export const startTurnSchema = z.strictObject({
  message: z.string().check(z.minLength(1), z.maxLength(32_000)),
  sessionId: z.nullish(z.string().check(z.minLength(1), z.maxLength(160))),
  mode: z.nullish(z.enum(['auto', 'direct'])),
  app: text,
  applicationId: positive,
  model: text,
  userState: z.nullish(userState),
  clientId: text,
  cursor: text,
})
