import { randomUUID } from 'node:crypto'
import { Hono } from 'hono'
import * as z from 'zod/mini'
import { messageOf } from '#core/base/errors.ts'
import { sourceFailure } from '#core/evm/source-failure.ts'
import { listen } from '../http/listen.ts'
import { loopbackGuard } from '../http/loopback-guard.ts'
import type { Answer, Read, Source } from './open-source.ts'

const requestSchema = z.object({
  id: z.unknown(),
  method: z.string(),
  params: z.nullish(z.array(z.unknown())),
})

const onlyReads =
  /^(eth_(get|call|chainId|blockNumber|gasPrice|feeHistory|estimateGas|createAccessList|simulate)|debug_(trace|code)|trace_)/
/** A fork can run nothing without these. It does without others, which many sources refuse. */
const readsState = /^eth_get(Balance|TransactionCount|Code|StorageAt)$/

const history = { address: '0x0000f90827f1c53a10cb7a02335b175320002935', slots: 8191 }

/**
 * Each new block overwrites the next slot of EIP-2935's ring of block hashes. anvil first reads the
 * old value, for nothing, and dies if it cannot. So those reads never reach the source.
 */
function watchHistory() {
  let next: number | undefined
  return function isOverwritten({ method, params: [address, slot] }: Read) {
    if (method !== 'eth_getStorageAt' || address !== history.address) return false
    if (Number(slot) !== (next ?? Number(slot))) return false
    next = (Number(slot) + 1) % history.slots
    return true
  }
}

/** Serves a source to its fork's anvil, which so never holds the real URL or meets a passing fault. */
export async function relaySource(source: Source) {
  const closing = new AbortController()
  const failing = new AbortController()
  const isOverwritten = watchHistory()

  async function answer(read: Read): Promise<Answer> {
    if (!onlyReads.test(read.method)) {
      return { error: { code: -32601, message: "A fork's source is only read." } }
    }
    // anvil races this against three plain reads. Few sources know it, and no two runs would read alike.
    if (read.method === 'eth_getAccountInfo') {
      return { error: { code: -32601, message: 'Method not found' } }
    }
    if (isOverwritten(read)) return { result: '0x0' }
    try {
      // A signal for each read, since Node warns of more than ten listeners on one.
      const said = await source.ask(read, AbortSignal.any([closing.signal]))
      if (!('error' in said && readsState.test(read.method))) return said
      throw new Error(`The fork's source refused ${read.method} (${said.error.message}).`)
    } catch (cause) {
      const error = sourceFailure(messageOf(cause))
      if (!closing.signal.aborted) failing.abort(error)
      return { error: { code: -32000, message: error.message } }
    }
  }

  const path = `/${randomUUID()}`
  const relay = new Hono().use(loopbackGuard({ extensions: false })).post(path, async (c) => {
    const { id, method, params } = requestSchema.parse(await c.req.json())
    const said = await answer({ method, params: params ?? [] })
    return Response.json({ jsonrpc: '2.0', id, ...said })
  })
  const server = await listen(relay.fetch, 0)
  let stopped: Promise<void> | undefined
  return {
    url: server.url + path,
    /** Aborts, with the reason, at the first read that the fork had to go without. */
    sourceFailed: failing.signal,
    stop() {
      closing.abort()
      source.close?.()
      stopped ??= server.stop()
      return stopped
    },
  }
}
