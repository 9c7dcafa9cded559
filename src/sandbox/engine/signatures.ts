import type { Hex } from 'viem'
import type { SignatureOutcome, SignatureRequest } from './signature-request.ts'

/** Follows signature requests to their end. */
export class Signatures {
  readonly #watches = new Map<SignatureRequest, { timer: NodeJS.Timeout; onSettled(): void }>()

  watch(request: SignatureRequest, onSettled: () => void) {
    const expire = () => this.#end(request, { state: 'expired' })
    const timer = setTimeout(expire, request.expiresAt - Date.now()).unref()
    this.#watches.set(request, { timer, onSettled })
  }

  /** Takes a signature that has passed `verifySignature`. */
  accept(request: SignatureRequest, signature: Hex) {
    this.#end(request, { state: 'confirmed', signature })
  }

  reject(request: SignatureRequest, reason?: string) {
    this.#end(request, { state: 'rejected', reason })
  }

  stop() {
    for (const { timer } of this.#watches.values()) clearTimeout(timer)
    this.#watches.clear()
  }

  #end(request: SignatureRequest, outcome: SignatureOutcome) {
    const watch = this.#watches.get(request)
    if (!watch) return
    this.#watches.delete(request)
    clearTimeout(watch.timer)
    request.outcome = outcome
    request.version += 1
    watch.onSettled()
  }
}
