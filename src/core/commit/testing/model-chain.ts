import { isSameCall } from '../../thread/request.ts'

export const account = '0x1111111111111111111111111111111111111111'
const relayer = '0x4444444444444444444444444444444444444444'

/** Stands in for `judgeMined`, which has its own tests on anvil. Here a transaction lists its calls. */
async function judge({ calls }, sent) {
  const mined = { block: sent.block, via: sent.from === account ? 'direct' : 'unknown' }
  if (sent.isOpaque) return { verdict: 'unproven', isMatch: false, mined }
  const isMatch =
    calls.length === sent.calls.length && calls.every((c, at) => isSameCall(c, sent.calls[at]))
  if (sent.status === 'reverted') return { verdict: 'reverted', isMatch, mined }
  return { verdict: isMatch ? 'confirmed' : 'mismatched', isMatch, mined }
}

/**
 * One account's transactions, with a pool whose members can be replaced or dropped. Unless the
 * account is a `key`, a relayer sends them, and its own nonce never moves.
 */
export class ModelChain {
  mined = []
  pool = new Map()
  #sent = 0

  constructor(kind = 'key') {
    this.isRelayed = kind !== 'key'
  }

  /** `stepIds` says whose prompt it came from, which only the invariants read. Our RPC does not
   * see a hidden one until it is mined. */
  broadcast({ calls, stepIds = [], bundleId, isHidden }, nonce = this.#nextNonce()) {
    const hash = `0x${++this.#sent}`
    const isPlain = calls.length === 1 && !this.isRelayed
    const { to, value, data } = isPlain ? calls[0] : { to: account, value: 0n, data: '0xe9' }
    const from = this.isRelayed ? relayer : account
    this.pool.set(nonce, { hash, nonce, from, to, value, data, calls, stepIds, bundleId, isHidden })
    return hash
  }

  /** Puts another transaction in the oldest one's place: by default the same calls again. */
  replace(call) {
    const oldest = this.pool.get(this.mined.length)
    if (oldest) this.broadcast(call ? { calls: [call] } : oldest, this.mined.length)
  }

  drop() {
    this.pool.delete(this.mined.length)
  }

  /** What an opaque transaction did cannot be seen from outside. Only a relayed one can be. */
  mine(status = 'success', { isOpaque = false } = {}) {
    const next = this.pool.get(this.mined.length)
    if (!next) return
    this.pool.delete(next.nonce)
    const block = this.mined.length + 1
    this.mined.push({ ...next, status, block, fee: 21n, isOpaque: isOpaque && this.isRelayed })
  }

  landed(call) {
    return this.mined.filter(
      ({ status, calls }) => status === 'success' && calls.some((own) => isSameCall(own, call)),
    )
  }

  bundleStatus(id) {
    const isIt = ({ bundleId }) => bundleId === id
    const mined = this.mined.find(isIt)
    if (mined) return { state: 'mined', hashes: [mined.hash] }
    return { state: [...this.pool.values()].some(isIt) ? 'waiting' : 'dropped' }
  }

  reader = {
    judge,
    position: () => ({
      nonce: this.isRelayed ? 0 : this.#nextNonce(this.#seen()),
      block: this.mined.length,
    }),
    minedNonce: () => (this.isRelayed ? 0 : this.mined.length),
    transaction: (hash) => [...this.mined, ...this.#seen().values()].find((t) => t.hash === hash),
    mined: (hash) => this.mined.find((sent) => sent.hash === hash),
    minedAt: (_, nonce) => this.mined[nonce],
    revertReason: () => 'Too little received',
    isContract: () => this.isRelayed,
    relayedSince: (_, block) =>
      this.isRelayed ? this.mined.slice(block).map(({ hash }) => hash) : [],
  }

  #seen() {
    return new Map([...this.pool].filter(([, { isHidden }]) => !isHidden))
  }

  #nextNonce(pool = this.pool) {
    let nonce = this.mined.length
    while (pool.has(nonce)) nonce++
    return nonce
  }
}
