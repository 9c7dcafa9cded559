import type { Address } from 'viem'
import type { Asset } from '../../thread/chain-simulation.ts'
import type { Call } from '../../thread/request.ts'
import { permit2 } from './contract-facts.ts'
import type { Scope } from './decoder.ts'
import type { Fee, Intent } from './intent.ts'

const opStackWeth = '0x4200000000000000000000000000000000000006'

const wrappedNative: Record<number, Address> = {
  1: '0xC02aaA39b223FE8D0A0e5C4F27eAD9083C756Cc2',
  10: opStackWeth,
  137: '0x0d500B1d8E8eF31E21C99d1Db9A6444d3ADf1270',
  8453: opStackWeth,
  42161: '0x82aF49447D8a07e3bd95BD0d56f35241523fBab1',
  84532: opStackWeth,
  11155111: '0xfFf9976782d46CC05630D1f6eBAb18b2324d6B14',
}

export interface Trade {
  assetIn: Asset
  assetOut: Asset
  exact: 'in' | 'out'
  /** `all` is whatever the router holds. */
  amountIn: bigint | 'all'
  amountOut: bigint
  payer: 'account' | 'router'
  /** A price limit can end it before all of an exact input is used. */
  mayStopShort?: boolean
  to: Address
}

export const larger = (a: bigint, b: bigint) => (a > b ? a : b)

/**
 * Follows funds through a router's steps, to say what they come to as one swap. It counts the most
 * that the account pays and the least that each party gets, so the sum is true at any price.
 */
export class RouterTally {
  readonly router: Address
  readonly account: Address
  readonly weth: Address | undefined
  /** What the steps do beside the swap, such as a permit. */
  readonly others: Intent[] = []
  #paid = new Map<Asset, bigint>()
  #held = new Map<Asset, bigint>()
  /** The assets of which a price may leave the router more than `#held` says. */
  #mayHoldMore = new Set<Asset>()
  #payouts = new Map<string, { asset: Asset; to: Address; least: bigint }>()
  #fees: Fee[] = []
  #sides = new Set<'in' | 'out'>()
  #isPrepaid = false
  #hasUnread = false

  constructor({ to, value }: Call, { sender, chainId }: Scope) {
    this.router = to
    this.account = sender
    this.weth = wrappedNative[chainId]
    if (value > 0n) this.pull('native', value)
  }

  held(asset: Asset): bigint {
    return this.#held.get(asset) ?? 0n
  }

  /** A step that we cannot follow, which may have taken anything that the router held. */
  skip() {
    this.#hasUnread = true
    this.#held.clear()
    this.#mayHoldMore.clear()
  }

  charge(asset: Asset, amount: bigint) {
    this.#paid.set(asset, (this.#paid.get(asset) ?? 0n) + amount)
  }

  pull(asset: Asset, amount: bigint) {
    this.charge(asset, amount)
    this.deliver(asset, this.router, amount)
    this.#isPrepaid = true
  }

  /** Takes from what the router holds, and returns the least that this comes to. */
  spend(asset: Asset, amount: bigint | 'all'): bigint {
    const held = this.held(asset)
    if (amount === 'all') this.#mayHoldMore.delete(asset)
    if (amount === 'all' || amount >= held) this.#held.delete(asset)
    else this.#held.set(asset, held - amount)
    return amount === 'all' ? held : amount
  }

  /** Takes no more than this from the router, which keeps whatever is not needed. */
  spendUpTo(asset: Asset, most: bigint): bigint {
    this.#mayHoldMore.add(asset)
    return this.spend(asset, most)
  }

  deliver(asset: Asset, to: Address, least: bigint) {
    if (to === this.router) return void this.#held.set(asset, this.held(asset) + least)
    const key = `${asset} ${to}`
    this.#payouts.set(key, { asset, to, least: least + (this.#payouts.get(key)?.least ?? 0n) })
  }

  /** The last payout was one hop of a route. The minimum of the next hop is what protects it. */
  countAsPaidToPool(asset: Asset) {
    const [key, last] = [...this.#payouts].at(-1) ?? []
    const isHop = last?.asset === asset && last.to !== this.account && !this.#held.has(asset)
    if (key && isHop) this.#payouts.delete(key)
  }

  noteSide(exact: 'in' | 'out') {
    this.#sides.add(exact)
  }

  trade({ assetIn, assetOut, exact, amountIn, amountOut, payer, to, mayStopShort }: Trade) {
    if (payer === 'router' && (exact === 'out' || mayStopShort))
      this.spendUpTo(assetIn, amountIn === 'all' ? this.held(assetIn) : amountIn)
    else if (payer === 'router') this.spend(assetIn, amountIn)
    else if (amountIn === 'all') this.skip()
    else this.charge(assetIn, amountIn)
    this.noteSide(exact)
    this.deliver(assetOut, to, amountOut)
    if (exact === 'in' && to === this.router) this.#mayHoldMore.add(assetOut)
  }

  /** Pays out all that the router holds of an asset, which wrapping may turn into another. */
  sweep(asset: Asset, to: Address, minimum: bigint, paidAs = asset) {
    const mayBeMore = this.#mayHoldMore.has(asset)
    if (!mayBeMore && !this.#held.has(asset) && !this.#hasUnread && minimum === 0n) return
    this.deliver(paidAs, to, larger(this.spend(asset, 'all'), minimum))
    if (mayBeMore && to === this.router) this.#mayHoldMore.add(paidAs)
  }

  /** Pays out a part. To anyone but the account or the router, that is a fee. */
  payPart(asset: Asset, to: Address, amount: bigint, fee: Fee) {
    if (to === this.account || to === this.router) this.deliver(asset, to, amount)
    else this.#fees.push({ to, ...fee })
  }

  payAmount(asset: Asset, to: Address, amount: bigint) {
    // The asset may be neither side of the swap, so its share is worked out here.
    const held = this.held(asset)
    const bps = held > 0n ? (amount * 10_000n) / held : undefined
    this.payPart(asset, to, this.spend(asset, amount), { asset, amount, bps })
  }

  payShare(asset: Asset, to: Address, bps: bigint, paidAs = asset) {
    this.payPart(paidAs, to, this.spend(asset, (this.held(asset) * bps) / 10_000n), { bps })
  }

  wrap(to: Address, amount: bigint | 'all') {
    if (!this.weth) this.skip()
    else if (amount === 'all') this.sweep('native', to, 0n, this.weth)
    else this.deliver(this.weth, to, this.spend('native', amount))
  }

  unwrap(to: Address, minimum: bigint) {
    if (this.weth) this.sweep(this.weth, to, minimum, 'native')
    else this.skip()
  }

  /** Whatever does not fit one swap comes first as an unknown call, so that no headline hides it. */
  intents(terms: { deadline?: bigint | undefined; viaPermit2?: boolean }): Intent[] {
    const { router, account } = this
    const [input, ...moreInputs] = this.#paid
    const payouts = [...this.#payouts.values()]
    const outputs = payouts.filter(({ asset, to }) => to !== account || asset !== input?.[0])
    // Anyone can sweep what a router is left holding.
    const strands = [...new Set([...this.#held.keys(), ...this.#mayHoldMore])]
      .map((asset) => ({
        asset,
        amount: this.held(asset),
        mayBeMore: this.#mayHoldMore.has(asset),
      }))
      .filter(({ amount, mayBeMore }) => amount > 0n || mayBeMore)
    const left = [...this.#held].findLast(([asset]) => asset !== input?.[0])
    const stranded = left && { asset: left[0], to: router, least: left[1] }
    const output = outputs.find(({ to }) => to !== account) ?? outputs[0] ?? stranded
    const unknown: Intent = { kind: 'unknown', target: router, value: 0n }
    if (!input || !output) return [unknown, ...this.others]

    // What was paid up front and is not handed back is all spent, whatever the price.
    const keepsChange = this.#isPrepaid && payouts.length === outputs.length
    const swap: Intent = {
      kind: 'swap',
      router,
      assetIn: input[0],
      amountIn: input[1],
      assetOut: output.asset,
      amountOut: output.least,
      exact: this.#sides.has('out') && !this.#sides.has('in') && !keepsChange ? 'out' : 'in',
      to: output.to,
      deadline: terms.deadline,
      fees: this.#fees,
      besides: {
        pays: moreInputs.map(([asset, amount]) => ({ asset, amount, isBound: true })),
        receives: payouts
          .filter((payout) => payout !== output && payout.to === account)
          .map(({ asset, least }) => ({ asset, amount: least, isBound: true })),
      },
      strands,
      ...(terms.viaPermit2 && { pulledBy: permit2 }),
    }
    const isWhole = !this.#hasUnread && moreInputs.length + outputs.length <= 1
    return [...(isWhole ? [] : [unknown]), ...this.others, swap]
  }
}
