import { Hono } from 'hono'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { simulationReport } from '../chain/simulation-report.ts'
import {
  callsOf,
  feeRecipient,
  namesAnotherChain,
  simulationFields,
} from '../http/simulation-request.ts'
import type { Backend } from './backend.ts'
import { olderSimulation } from './older-simulation.ts'
import { readBody, refuse } from './read-request.ts'

const requestSchema = z.strictObject({ ...simulationFields, from: z.nullish(addressSchema) })

export function simulateRoute({ engine, dialect, sessions, idOf }: Backend) {
  return new Hono().post(dialect.paths.simulate, async (c) => {
    const id = idOf(c)
    const { chain } = engine.ledgerOf(id)
    const body = await readBody(c, requestSchema)
    const from = body.from ?? sessions.get(id)?.wallet.address ?? refuse(400)
    if (namesAnotherChain(body, chain.id)) {
      refuse(400)
    }
    const calls = callsOf(body)
    const simulation = await engine.simulate(id, from, calls)
    const result = olderSimulation(simulationReport(chain.id, calls, simulation))
    const gasCost = BigInt(result.total_gas) * (await chain.client.getGasPrice())
    const fee = { recipient: feeRecipient, amount_wei: `${gasCost / 10n}`, token: 'native' }
    return c.json({ result: { ...result, fee } })
  })
}
