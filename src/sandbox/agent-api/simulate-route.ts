import { Hono } from 'hono'
import { getAddress, type Hex, maxUint256 } from 'viem'
import * as z from 'zod/mini'
import { simulationReport } from '../chain/simulation-report.ts'
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { addressSchema, readBody, readThreadId } from './read-request.ts'

const isWei = (text: string) => /^\d{1,78}$/.test(text) && BigInt(text) <= maxUint256

const callSchema = z.strictObject({
  to: addressSchema,
  value: z.nullish(z.string().check(z.refine(isWei))),
  data: z.nullish(z.string().check(z.regex(/^0x([0-9a-f]{2})*$/i))),
  label: z.nullish(z.string()),
  chain_id: z.nullish(z.int()),
})

const requestSchema = z.strictObject({
  from: addressSchema,
  chain_id: z.nullish(z.int()),
  transactions: z.array(callSchema).check(z.minLength(1), z.maxLength(32)),
})

/** Hosted backends quote a service fee. Nothing here collects it. */
const fee = {
  recipient: getAddress('0xfee0000000000000000000000000000000000fee'),
  amount_wei: '10000000000000',
  token: 'native',
}

export function simulateRoute({ engine }: Backend) {
  const { chain } = engine
  return new Hono().post('/', async (c) => {
    const threadId = readThreadId(c)
    const body = await readBody(c, requestSchema, 'invalid_input')
    if ([body, ...body.transactions].some(({ chain_id }) => (chain_id ?? chain.id) !== chain.id)) {
      throw new ApiError(400, 'invalid_input', `The sandbox simulates only chain ${chain.id}.`)
    }
    const calls = body.transactions.map(({ to, value, data, label }) => ({
      to,
      value: BigInt(value ?? 0),
      data: (data ?? '0x') as Hex,
      label: label ?? '',
    }))
    const simulation = await engine.simulate(threadId, body.from, calls).catch(() => {
      throw new ApiError(503, 'unavailable', 'The sandbox chain could not run the simulation.')
    })
    return c.json({ result: simulationReport(chain.id, calls, simulation), fee })
  })
}
