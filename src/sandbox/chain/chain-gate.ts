import { type Context, Hono } from 'hono'
import { type Address, isAddress } from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { fundMethod } from '#core/evm/fund-on-fork.ts'
import type { Ledger } from '../engine/ledger.ts'
import { cors } from '../http/cors.ts'
import { loopbackGuard } from '../http/loopback-guard.ts'
import type { ChainLoans } from './chain-loans.ts'
import { chainStoppedError } from './chain-stopped.ts'

const rpc = <Method extends string, First extends z.ZodMiniType>(method: Method, first: First) =>
  z.object({ method: z.literal(method), params: z.tuple([first], z.unknown()) })

const balanceQuery = z.union([
  rpc('eth_getBalance', z.string()),
  rpc('eth_call', z.object({ data: z.string().check(z.regex(/^0x70a08231[0-9a-f]{64}$/i)) })),
])

/** The account that an ETH balance query, or a token's `balanceOf`, asks about. */
function queriedAccount(request: unknown): Address[] {
  const subject = balanceQuery.safeParse(request).data?.params[0]
  const account = typeof subject === 'object' ? `0x${subject.data.slice(-40)}` : subject
  return account && isAddress(account, { strict: false }) ? [account] : []
}

const fundRequest = z.extend(rpc(fundMethod, addressSchema), { id: z.unknown() })

const rpcError = (code: number, message: string) => ({
  jsonrpc: '2.0',
  id: null,
  error: { code, message },
})

async function relay(c: Context, { chain, faucet }: Ledger, { fundsOnSight = false } = {}) {
  const body = await c.req.text()
  const requests = await c.req.json<unknown>().catch(() => undefined)
  if (requests === undefined) return c.json(rpcError(-32700, 'The body is not JSON.'), 400)
  const asked = fundRequest.safeParse(requests).data
  if (asked) {
    await faucet.fundOnRequest(asked.params[0])
    return c.json({ jsonrpc: '2.0', id: asked.id, result: null })
  }
  const seen = fundsOnSight ? [requests].flat().flatMap(queriedAccount) : []
  for (const account of seen) await faucet.fundIfEmpty(account)
  const headers = { 'Content-Type': 'application/json' }
  return c.body(await chain.relay(body), 200, headers)
}

/** The public face of the user's chain and of lent ones. anvil checks neither `Host` nor `Origin`, and funds nobody. */
export function chainGate(ledger: Ledger, loans: ChainLoans) {
  return (
    new Hono()
      .use(loopbackGuard({ extensions: true }))
      .use(cors({ origin: (origin) => origin, allowMethods: ['POST'], maxAge: 600 }))
      .post('*', async (c, next) =>
        c.req.header('Content-Type')?.toLowerCase().startsWith('application/json')
          ? next()
          : c.json(rpcError(-32600, 'Send JSON-RPC as application/json.'), 415),
      )
      // A wallet must find funds on the user's chain. A run's is read for verdicts, so a read changes nothing there.
      .post('/', (c) => relay(c, ledger, { fundsOnSight: true }))
      .post('/runs/:threadId/loan', (c) => loans.serve(c, c.req.param('threadId')))
      .post('/runs/:threadId', (c) => {
        const lent = loans.lentTo(c.req.param('threadId'))
        return lent ? relay(c, lent) : c.json(rpcError(-32600, 'This run has no chain.'), 404)
      })
      .onError((_, c) => {
        const { message, hint } = chainStoppedError()
        const { hasStopped } = ledger.chain
        const said = hasStopped ? `${message} ${hint}` : 'The sandbox chain is not answering.'
        return c.json(rpcError(-32603, said), 502)
      })
  )
}
