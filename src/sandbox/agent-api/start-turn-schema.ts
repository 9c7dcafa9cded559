import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import type { Generation } from './generations.ts'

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

const intent = z.strictObject({
  message: z.string().check(z.minLength(1), z.maxLength(32_000)),
  sessionId: z.nullish(z.string().check(z.minLength(1), z.maxLength(160))),
  mode: z.nullish(z.enum(['auto', 'direct'])),
  app: text,
  applicationId: positive,
  agent: text,
  model: text,
  userState: z.nullish(userState),
  clientId: text,
  cursor: text,
})

/** A field of another generation is as unknown as any other. */
export function startTurnSchema({ target, mode }: Generation) {
  const foreign = {
    ...(target === 'agent' ? { app: true, applicationId: true } : { agent: true }),
    ...(!mode && { mode: true }),
  }
  const shape = Object.entries(intent.shape).filter(([name]) => !(name in foreign))
  return z.strictObject(Object.fromEntries(shape) as typeof intent.shape)
}
