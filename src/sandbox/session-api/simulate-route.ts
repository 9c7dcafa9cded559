import { Hono } from 'hono'
import { getAddress, type Hex, maxUint256 } from 'viem'
import * as z from 'zod/mini'
import { simulationReport } from '../chain/simulation-report.ts'
import type { Backend } from './backend.ts'
import { olderSimulation } from './older-simulation.ts'
import { readBody, refuse } from './read-request.ts'
import { addressSchema } from './user-state.ts'

const feeRecipient = getAddress('0xfee0000000000000000000000000000000000fee')
const isWei = (text: string) => /^\d{1,78}$/.test(text) && BigInt(text) <= maxUint256

const callSchema = z.strictObject({
  to: addressSchema,
  value: z.nullish(z.string().check(z.refine(isWei))),
  data: z.nullish(z.string().check(z.regex(/^0x([0-9a-f]{2})*$/i))),
  label: z.nullish(z.string()),
  chain_id: z.nullish(z.int()),
})

const requestSchema = z.strictObject({
  from: z.nullish(addressSchema),
  chain_id: z.nullish(z.int()),
  transactions: z.array(callSchema).check(z.minLength(1), z.maxLength(32)),
})

export function simulateRoute({ engine, dialect, sessions, idOf }: Backend) {
  const { chain } = engine
  return new Hono().post(dialect.paths.simulate, async (c) => {
    const id = idOf(c)
    const body = await readBody(c, requestSchema)
    const from = body.from ?? sessions.get(id)?.wallet.address ?? refuse(400)
    if ([body, ...body.transactions].some(({ chain_id }) => (chain_id ?? chain.id) !== chain.id)) {
      refuse(400)
    }
    const calls = body.transactions.map(({ to, value, data, label }) => ({
      to,
      value: BigInt(value ?? 0),
      data: (data ?? '0x') as Hex,
      label: label ?? '',
    }))
    const simulation = await engine.simulate(id, from, calls)
    const result = olderSimulation(simulationReport(chain.id, calls, simulation))
    const gasCost = BigInt(result.total_gas) * (await chain.client.getGasPrice())
    const fee = { recipient: feeRecipient, amount_wei: `${gasCost / 10n}`, token: 'native' }
    return c.json({ result: { ...result, fee } })
  })
}
