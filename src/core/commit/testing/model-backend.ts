import { toldOf as toldInAction } from '../../backend/agent-api/actions.ts'
import { toldOf as toldInCallback } from '../../backend/session-api/callbacks.ts'
import { PlaygroundError } from '../../base/errors.ts'
import { hasEnded, hasLanded, isRefused } from '../commit-record.ts'
import { account } from './model-chain.ts'

const payee = '0x2222222222222222222222222222222222222222'
const stranger = '0x3333333333333333333333333333333333333333'

function request(requestId, count) {
  return Array.from({ length: count }, (_, index) => ({
    ...{ id: `${requestId}${index}`, requestId, index, count, version: 1, handle: '' },
    mayBundle: true,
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
  /** The steps that an adapter would have called rejected, other than on the user's or the wallet's word. */
  calledRejected = new Set()
  /** The steps that the App last heard were not sent. */
  holdsAsRefused = new Set()
  /** The next attempt hands out another call than the one on show. */
  isTampering = false
  #attempts = new Map()

  constructor({ grantsOnce, size, isFinal }, chain) {
    this.chain = chain
    this.isFinal = isFinal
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

  /** A backend that grants attempts watches the chain, until it is told that nothing was sent. */
  hasFound({ id }) {
    const isIt = ({ stepIds, status, isOpaque }) =>
      stepIds.includes(id) && status === 'success' && !isOpaque
    return this.grantsOnce && !this.holdsAsRefused.has(id) && this.chain.mined.some(isIt)
  }

  openAttempt(step, attemptKey, rest) {
    const earlier = this.grantsOnce && this.#attempts.get(step.id)
    if (earlier === attemptKey) return { id: step.id, payload: undefined }
    if (earlier) throw new PlaygroundError('conflict', 'An attempt exists.', { hint: '' })
    this.#attempts.set(step.id, attemptKey)
    const payloads = [step, ...(rest ?? [])].map((each) => this.readStep(each).payload)
    if (this.isTampering) payloads.push({ ...payloads.pop(), value: 99n })
    const [payload, ...others] = payloads
    return { id: this.grantsOnce ? step.id : undefined, payload, rest: others }
  }

  report(outcome) {
    const { steps, declined } = outcome
    const inAction = hasEnded(outcome) ? toldInAction(outcome) : []
    // Most real backends take one answer, and hear nothing more of a request that was refused.
    const isTooLate = (step) => hasLanded(step) && this.holdsAsRefused.has(step.request.id)
    if (this.isFinal && steps.some(isTooLate))
      throw new PlaygroundError('conflict', 'It is held as rejected.', { hint: '' })
    if (steps.some(({ request, progress }) => isRefused(progress) && this.hasFound(request)))
      throw new PlaygroundError('conflict', 'It is held as confirmed.', { hint: '' })
    return steps.map((step, index) => {
      const { request, progress } = step
      const isDeclined = declined && progress.state === 'untouched'
      this.learnt.set(request.id, isDeclined ? { state: 'rejected' } : progress)
      const told = toldInCallback(outcome, step)
      if (isRefused(progress)) this.holdsAsRefused.add(request.id)
      else if (told && !this.isFinal) this.holdsAsRefused.delete(request.id)
      const isOwnWord = ['disowned', 'dismissed'].includes(progress.state) || progress.refused
      // That is true of a step behind a refusal, even if a new click sends it once the refusal is overturned.
      const isBehindRefusal =
        progress.state === 'untouched' && steps.some((s) => s.progress.refused)
      if ([told, inAction[index]].includes('rejected') && !isOwnWord && !isBehindRefusal)
        this.calledRejected.add(request.id)
      return told
    })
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
