import { type Hex, maxUint256 } from 'viem'
import * as z from 'zod/mini'
import { addressSchema, toAddress } from '#core/base/address.ts'

/** Hosted backends quote a service fee with a simulation. Nothing here collects it. */
export const feeRecipient = toAddress('0xfee0000000000000000000000000000000000fee')

const isWei = (text: string) => /^\d{1,78}$/.test(text) && BigInt(text) <= maxUint256

const callSchema = z.strictObject({
  to: addressSchema,
  value: z.nullish(z.string().check(z.refine(isWei))),
  data: z.nullish(z.string().check(z.regex(/^0x([0-9a-f]{2})*$/i))),
  label: z.nullish(z.string()),
  chain_id: z.nullish(z.int()),
})

/** What a request to simulate holds on every protocol. They differ on `from`. */
export const simulationFields = {
  chain_id: z.nullish(z.int()),
  transactions: z.array(callSchema).check(z.minLength(1), z.maxLength(32)),
}

type SimulationRequest = z.infer<z.ZodMiniObject<typeof simulationFields>>

export function namesAnotherChain(request: SimulationRequest, chainId: number): boolean {
  return [request, ...request.transactions].some(
    ({ chain_id }) => (chain_id ?? chainId) !== chainId,
  )
}

export function callsOf({ transactions }: SimulationRequest) {
  return transactions.map(({ to, value, data, label }) => ({
    to,
    value: BigInt(value ?? 0),
    data: (data ?? '0x') as Hex,
    label: label ?? '',
  }))
}
