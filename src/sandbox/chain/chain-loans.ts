import type { Context } from 'hono'
import { hasCode, messageOf } from '#core/base/errors.ts'
import { sleep } from '#core/base/sleep.ts'
import type { Engine } from '../engine/engine.ts'
import { createLedger, type Ledger } from '../engine/ledger.ts'
import { eventStream } from '../http/event-stream.ts'
import type { LocalChains } from './local-chains.ts'
import { otherForks } from './other-forks.ts'

export type ChainLoans = ReturnType<typeof createChainLoans>

/** Node's `fetch` gives up on a body that is silent for five minutes. */
const keepAliveMs = 30_000

/** Lends a thread a chain for as long as one request stays open, so a borrower that dies gives it back. */
export function createChainLoans(chains: LocalChains, engine: Engine) {
  /** A thread that waits for its chain has none yet. */
  const loans = new Map<string, Ledger | undefined>()

  return {
    lentTo: (threadId: string) => loans.get(threadId),

    serve(c: Context, threadId: string) {
      const asked = c.req.query('chain')
      const chainId = asked === undefined ? undefined : Number(asked)
      if (chainId !== undefined && !(Number.isSafeInteger(chainId) && chainId > 0)) {
        return c.text('A chain id is a whole number above 0.', 400)
      }
      if (loans.has(threadId) || engine.knows(threadId)) {
        return c.text('Only a new thread can borrow a chain.', 409)
      }
      loans.set(threadId, undefined)
      return eventStream(c, async (stream) => {
        const lost = new AbortController()
        const until = AbortSignal.any([stream.left, lost.signal, c.req.raw.signal])
        const keepAlive = setInterval(() => stream.write(': keep-alive\n\n'), keepAliveMs)
        try {
          const deck = engine.decks.of(threadId)
          await chains.poolOf(chainId, deck).lend(until, async (chain, over) => {
            const onLost = (error: unknown) => lost.abort(error)
            const others = await otherForks(chains, { ownId: chain.id, deck, over, onLost })
            const ledger = createLedger({ ...chain, isLent: true, others })
            const leave = engine.seat(threadId, ledger)
            loans.set(threadId, ledger)
            const unforked = chain.isEmpty ? 'empty' : 'plain'
            void stream.send({ event: 'lent', data: chain.isFork ? 'fork' : unforked })
            await sleep(Infinity, over)
            if (hasCode(over.reason, 'chain')) {
              void stream.send({ event: 'source-failed', data: messageOf(over.reason) })
            }
            await leave()
          })
        } catch (error) {
          await stream.send({ event: 'refused', data: messageOf(error) })
        } finally {
          clearInterval(keepAlive)
          loans.delete(threadId)
        }
      })
    },
  }
}
