import { PlaygroundError } from '../../errors.ts'
import { account } from './model-chain.ts'

const payee = '0x2222222222222222222222222222222222222222'
const stranger = '0x3333333333333333333333333333333333333333'

function request(requestId, count) {
  return Array.from({ length: count }, (_, index) => ({
    ...{ id: `${requestId}${index}`, requestId, index, count, version: 1, handle: '' },
    payload: {
      ...{ kind: 'call', chainId: 1, from: account },
      ...{ to: payee, value: BigInt(index + 1), data: '0x' },
    },
  }))
}

/**
 * Holds a batch, and a retry that asks for the batch's first call again. Without `grantsOnce` it
 * offers every step at all times, so that only the journal stands between a click and the wallet.
 */
export class ModelBackend {
  /** What the App was last told of each step. */
  learnt = new Map()
  /** The next attempt hands out another call than the one on show. */
  isTampering = false
  #attempts = new Map()

  constructor({ grantsOnce, size }) {
    this.grantsOnce = grantsOnce
    this.requests = { batch: request('batch', size), retry: request('retry', 1) }
  }

  changeLastCall() {
    const step = this.requests.batch.at(-1)
    step.payload = { ...step.payload, to: stranger }
  }

  readStep({ requestId, index }) {
    const step = this.requests[requestId][index]
    return { ...step, state: this.#stateOf(step) }
  }

  openAttempt(step, attemptKey) {
    const earlier = this.grantsOnce && this.#attempts.get(step.id)
    if (earlier === attemptKey) return { id: step.id, payload: undefined }
    if (earlier) throw new PlaygroundError('conflict', 'An attempt exists.', { hint: '' })
    this.#attempts.set(step.id, attemptKey)
    const { payload } = this.readStep(step)
    return { id: step.id, payload: this.isTampering ? { ...payload, value: 99n } : payload }
  }

  report({ steps, declined }) {
    for (const { request, progress } of steps) {
      const isDeclined = declined && progress.state === 'untouched'
      this.learnt.set(request.id, isDeclined ? { state: 'rejected' } : progress)
    }
  }

  #stateOf({ id, requestId, index }) {
    if (!this.grantsOnce) return 'open'
    const state = this.learnt.get(id)?.state
    if (state === 'confirmed' || state === 'rejected') return state
    if (this.#attempts.has(id)) return 'attempted'
    const isNext = index === 0 || this.learnt.get(`${requestId}${index - 1}`)?.state === 'confirmed'
    return isNext ? 'open' : 'queued'
  }
}
