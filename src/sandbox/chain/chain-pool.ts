import { once } from 'node:events'
import { Pool } from 'tarn'
import type { Hex } from 'viem'
import { type Chain, connectChain } from './chain.ts'
import type { ChainOrigin, StartedChain } from './start-chain.ts'

export type ChainPool = ReturnType<typeof createChainPool>
type Member = StartedChain & {
  snapshot: Hex
  baseFeePerGas: bigint
  isSpoilt?: boolean
  onDeath?(): void
}

const neverMs = 2 ** 31 - 1

/** Chains as they were at the start, each lent to one borrower at a time. None starts unasked. */
export function createChainPool(
  { startAnother, now }: Pick<ChainOrigin, 'startAnother'> & Partial<ChainOrigin>,
  max: number,
) {
  const closing = new AbortController()
  const pool = new Pool<Member>({
    async create() {
      const started = await startAnother(closing.signal)
      try {
        const { client } = started.chain
        const baseFeePerGas = (await client.getBlock({ blockTag: 'pending' })).baseFeePerGas ?? 0n
        const member: Member = { ...started, baseFeePerGas, snapshot: await client.snapshot() }
        void started.died.then(() => member.onDeath?.())
        started.sourceFailed?.addEventListener('abort', () => member.onDeath?.())
        return member
      } catch (error) {
        await started.stop()
        throw error
      }
    },
    validate: ({ chain, isSpoilt, sourceFailed }) =>
      !chain.hasStopped && !isSpoilt && !sourceFailed?.aborted,
    destroy: ({ stop }) => stop(),
    min: 1,
    max,
    idleTimeoutMillis: 60_000,
    // The borrower says how long it will wait.
    acquireTimeoutMillis: neverMs,
    createTimeoutMillis: neverMs,
    propagateCreateError: true,
  })

  async function reset(member: Member) {
    const { client } = member.chain
    await client.revert({ id: member.snapshot })
    // A revert leaves the fee as it was, and uses its snapshot up.
    await client.setNextBlockBaseFeePerGas({ baseFeePerGas: member.baseFeePerGas })
    member.snapshot = await client.snapshot()
  }

  return {
    /**
     * Lends a chain until `until` aborts, waiting for one if all are out. `use` gets a signal that
     * also aborts if the chain, its source or the pool ends. From then on its chain refuses every request.
     * Its clock is set to `startsAt`, in seconds, if that is given.
     */
    async lend(
      until: AbortSignal,
      use: (chain: Chain, over: AbortSignal) => Promise<void>,
      startsAt?: number,
    ) {
      const ending = new AbortController()
      const over = AbortSignal.any([until, closing.signal, ending.signal])
      over.throwIfAborted()
      const isOver = once(over, 'abort')
      const pending = pool.acquire()
      void isOver.then(() => pending.abort())
      const member = await pending.promise
      const requests = new Set<Promise<unknown>>()
      const relay = async (body: string) => {
        over.throwIfAborted()
        const answer = member.chain.relay(body)
        requests.add(answer)
        return answer.finally(() => requests.delete(answer))
      }
      member.onDeath = () => ending.abort(member.sourceFailed?.reason)
      try {
        // A revert turns the clock back, and a fork's starts at its block. Deadlines go by it.
        await member.chain.client.request({
          method: 'evm_setTime',
          params: [startsAt ?? now?.() ?? member.now()],
        } as never)
        // Nothing is simulated at a time before the latest block's.
        if (startsAt) await member.chain.client.mine({ blocks: 1 })
        await use(connectChain({ ...member.chain, relay }), over)
      } finally {
        ending.abort()
        // A late write would reach the next borrower.
        await Promise.allSettled(requests)
        await reset(member).catch(() => Object.assign(member, { isSpoilt: true }))
        pool.release(member)
      }
    },

    async stop() {
      closing.abort()
      await pool.destroy()
    },
  }
}
