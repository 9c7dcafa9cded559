import * as z from 'zod/mini'
import { addressSchema } from '#core/schemas.ts'
import { persistedStore } from '../persisted-store.ts'
import { localConnector } from './local-connector.ts'

export const watchConnectorId = 'watch-only'

export const watched = persistedStore(
  'watched',
  z.object({ address: z.optional(addressSchema), chainId: z.number() }),
  { chainId: 1 },
)

/** Shows Apps an address whose key we do not have. */
export const watchConnector = localConnector({
  id: watchConnectorId,
  name: 'Watch-only',
  address: async () => addressSchema.parse(watched.getState().address),
  chainId: () => watched.getState().chainId,
  provider: async () => ({}),
})
