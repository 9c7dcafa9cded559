import { fieldsOf } from '#core/base/fields-of.ts'
import { tryParseJson } from '#core/base/json.ts'
import { sandboxChainId } from '#core/base/known-chains.ts'
import { sleep } from '#core/base/sleep.ts'
import { type Chain, connectChain } from './chain.ts'
import type { ChainPool } from './chain-pool.ts'

export type Lender = Pick<ChainPool, 'lend'>
type Terms = { until: AbortSignal; onLost(error: unknown): void }

/** The way to a chain that is borrowed when it is first wanted, and kept until `until` aborts. */
export function borrowOnUse(lender: () => Lender, { until, onLost }: Terms): () => Promise<Chain> {
  let borrowed: Promise<Chain> | undefined
  return () =>
    (borrowed ??= new Promise((resolve, reject) => {
      async function hold(chain: Chain, ended: AbortSignal) {
        resolve(chain)
        await sleep(Infinity, ended)
        onLost(ended.reason)
      }
      lender()
        .lend(until, hold)
        .catch((error) => {
          onLost(error)
          reject(error)
        })
    }))
}

/** Stands for a chain that is no fork, and borrows it at the first request for more than its id. */
export function deferredChain(id: number, lender: Lender, terms: Terms): Chain {
  const borrow = borrowOnUse(() => lender, terms)
  let isTouched = false
  async function relay(body: string) {
    terms.until.throwIfAborted()
    const request = isTouched ? {} : fieldsOf(tryParseJson(body))
    if (request.method === 'eth_chainId') {
      return JSON.stringify({ jsonrpc: '2.0', id: request.id, result: `0x${id.toString(16)}` })
    }
    isTouched = true
    return (await borrow()).relay(body)
  }
  return connectChain({ id, url: 'a local chain', isEmpty: id !== sandboxChainId, relay })
}

/** Lends such chains, so that a run which never touches its own starts none. */
export function deferring(id: number, lender: Lender): Lender {
  return {
    async lend(until, use) {
      const lost = new AbortController()
      const over = AbortSignal.any([until, lost.signal])
      await use(deferredChain(id, lender, { until: over, onLost: (why) => lost.abort(why) }), over)
      if (!until.aborted) lost.signal.throwIfAborted()
    },
  }
}
