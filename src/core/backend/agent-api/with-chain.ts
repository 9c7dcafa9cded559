import * as z from 'zod/mini'
import { fieldsOf } from '../../base/fields-of.ts'
import { parseIfText } from '../../base/json.ts'
import { chainIdSchema } from '../../base/schemas.ts'

const chainlessSchema = z.object({
  type: z.literal('sign'),
  chainId: z.optional(z.null()),
  payloads: z.array(z.unknown()),
})

/** An Action to sign may name no chain. It is then for its typed data's, or else for the wallet's. */
export function withChain<Wire>(action: Wire, walletChainId: number | undefined): Wire {
  const request = fieldsOf(fieldsOf(action).request)
  const payloads = chainlessSchema.safeParse(request).data?.payloads
  if (!payloads) return action
  const [chainId = walletChainId] = payloads.flatMap((payload) => {
    const { domain } = fieldsOf(parseIfText(fieldsOf(payload).typed_data))
    return chainIdSchema.safeParse(fieldsOf(domain).chainId).data ?? []
  })
  return { ...action, request: { ...request, chainId } }
}
