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
import { ApiError } from './api-error.ts'
import type { Backend } from './backend.ts'
import { readBody, readThreadId } from './read-request.ts'

const requestSchema = z.strictObject({ ...simulationFields, from: addressSchema })

const fee = { recipient: feeRecipient, amount_wei: '10000000000000', token: 'native' }

export function simulateRoute({ engine }: Backend) {
  const { chain } = engine
  return new Hono().post('/', async (c) => {
    const threadId = readThreadId(c)
    const body = await readBody(c, requestSchema, 'invalid_input')
    if (namesAnotherChain(body, chain.id)) {
      throw new ApiError(400, 'invalid_input', `The sandbox simulates only chain ${chain.id}.`)
    }
    const calls = callsOf(body)
    const simulation = await engine.simulate(threadId, body.from, calls).catch(() => {
      throw new ApiError(503, 'unavailable', 'The sandbox chain could not run the simulation.')
    })
    return c.json({ result: simulationReport(chain.id, calls, simulation), fee })
  })
}
