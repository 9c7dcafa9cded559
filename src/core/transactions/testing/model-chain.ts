import { isSameCall } from '../request.ts'

export const account = '0x1111111111111111111111111111111111111111'

/** One account's transactions, with a pool whose members can be replaced or dropped. */
export class ModelChain {
  mined = []
  pool = new Map()
  #sent = 0

  broadcast({ to, value, data }, nonce = this.#nextNonce()) {
    const hash = `0x${++this.#sent}`
    this.pool.set(nonce, { hash, nonce, from: account, to, value, data })
    return hash
  }

  /** Puts another transaction in the oldest one's place: by default the same call again. */
  replace(call = this.pool.get(this.mined.length)) {
    if (this.pool.has(this.mined.length)) this.broadcast(call, this.mined.length)
  }

  drop() {
    this.pool.delete(this.mined.length)
  }

  mine(status = 'success') {
    const next = this.pool.get(this.mined.length)
    if (!next) return
    this.pool.delete(next.nonce)
    this.mined.push({ ...next, status })
  }

  landed(call) {
    return this.mined.filter((sent) => sent.status === 'success' && isSameCall(sent, call))
  }

  reader = {
    position: () => ({ nonce: this.#nextNonce(), block: this.mined.length }),
    minedNonce: () => this.mined.length,
    transaction: (hash) => [...this.mined, ...this.pool.values()].find((t) => t.hash === hash),
    receipt: (hash) => this.mined.find((sent) => sent.hash === hash)?.status,
    minedAt: (_, nonce) => this.mined[nonce],
  }

  #nextNonce() {
    let nonce = this.mined.length
    while (this.pool.has(nonce)) nonce++
    return nonce
  }
}
