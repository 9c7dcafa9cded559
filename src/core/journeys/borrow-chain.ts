import { readSse } from '../backend/read-sse.ts'
import { messageOf, PlaygroundError } from '../base/errors.ts'
import { sourceFailure } from '../evm/source-failure.ts'

type Loan = { isFork: boolean; isEmpty: boolean }

export const chainLost = (cause?: unknown) =>
  new PlaygroundError('chain', "The sandbox, or this run's chain, has stopped.", {
    hint: 'Check that the playground is still running in its terminal, and run again.',
    detail: cause === undefined ? undefined : messageOf(cause),
  })

/**
 * Resolves once the sandbox serves a chain of that id at `rpcUrl`, which it does until `signal`
 * aborts. `onLost` hears if the loan is refused, or ends before that.
 */
export function borrowChain(
  {
    rpcUrl,
    lentId,
    send = fetch,
  }: { rpcUrl: string; lentId?: number | undefined; send?: typeof fetch },
  signal: AbortSignal,
  onLost: (error: PlaygroundError) => void,
): Promise<Loan> {
  async function hold(onLent: (loan: Loan) => void) {
    const headers = { 'Content-Type': 'application/json' }
    const query = lentId === undefined ? '' : `?chain=${lentId}`
    const response = await send(`${rpcUrl}/loan${query}`, { method: 'POST', headers, signal })
    if (!response.ok || !response.body) return chainLost(await response.text())
    for await (const frames of readSse(response.body)) {
      for (const { event, data } of frames) {
        if (event === 'lent') onLent({ isFork: data === 'fork', isEmpty: data === 'empty' })
        if (event === 'source-failed') return sourceFailure(data)
        if (event !== 'refused') continue
        return new PlaygroundError('chain', 'The sandbox could not start a chain for this run.', {
          hint: 'Run it again. If that fails too, restart the playground.',
          detail: data,
        })
      }
    }
    return chainLost()
  }

  return new Promise((resolve, reject) => {
    void hold(resolve)
      .catch(chainLost)
      .then((error) => {
        if (!signal.aborted) onLost(error)
        reject(error)
      })
  })
}
