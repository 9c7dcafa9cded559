import type { Address } from 'viem'
import { endsOf, formatAmount, shortHex } from '../../base/format.ts'
import { groupByKey } from '../../base/group-by.ts'
import { unnamedCoin } from '../../base/known-chains.ts'
import type { Asset } from '../../thread/chain-simulation.ts'
import type { Facts } from '../../thread/facts.ts'

/** Ten years away is as good as never. */
const neverAfterSeconds = 10n * 365n * 86_400n

/** Puts the addresses, amounts and times of one request into words. */
export class Wording {
  readonly account: Address | undefined
  readonly facts: Facts
  /** The addresses that the user may see beside this request's, and must be able to tell from them. */
  readonly nearby: readonly string[]
  readonly nowSeconds: bigint
  readonly chainName: (id: number) => string
  #nearbyByEnds: Map<string, string[]> | undefined
  #chainSeconds: bigint
  #nativeSymbol: string
  #knownName: (address: Address) => string | undefined

  constructor(options: {
    account: Address | undefined
    facts: Facts
    nativeSymbol: string | undefined
    now: number
    chainNow?: number | undefined
    nearby?: readonly (string | undefined)[]
    chainName?: (id: number) => string
    knownName?: (address: Address) => string | undefined
  }) {
    this.account = options.account
    this.facts = options.facts
    const nearby = [options.account, ...Object.keys(options.facts), ...(options.nearby ?? [])]
    this.nearby = [...new Set(nearby)].filter((one) => one !== undefined)
    this.nowSeconds = BigInt(Math.floor(options.now / 1000))
    this.#chainSeconds = BigInt(Math.floor((options.chainNow ?? options.now) / 1000))
    this.#nativeSymbol = options.nativeSymbol ?? unnamedCoin
    this.chainName = options.chainName ?? ((id) => `chain ${id}`)
    this.#knownName = options.knownName ?? (() => undefined)
  }

  short(address: string): string {
    this.#nearbyByEnds ??= groupByKey(this.nearby, endsOf)
    return shortHex(address, this.#nearbyByEnds.get(endsOf(address)))
  }

  units(asset: Asset): { symbol?: string | undefined; decimals?: number | undefined } {
    return asset === 'native'
      ? { symbol: this.#nativeSymbol, decimals: 18 }
      : (this.facts[asset] ?? {})
  }

  token(asset: Asset): string {
    return this.units(asset).symbol ?? `token ${this.short(asset)}`
  }

  amount(asset: Asset, amount: bigint): string {
    const { decimals } = this.units(asset)
    const unit = decimals === undefined ? `base units of ${this.token(asset)}` : this.token(asset)
    return `${formatAmount(amount, decimals)} ${unit}`
  }

  /** Cut to six significant digits, downwards, so that "at least" stays true. */
  roughly(asset: Asset, amount: bigint): string {
    const spareDigits = Math.min(amount.toString().length - 6, this.units(asset).decimals ?? 0)
    const step = 10n ** BigInt(Math.max(spareDigits, 0))
    return this.amount(asset, amount - (amount % step))
  }

  /** The name of a contract that we recognise, by its address or its code. */
  contractName(address: Address): string | undefined {
    const { code = 'contract', name } = this.facts[address] ?? {}
    return code === 'contract' ? (this.#knownName(address) ?? name) : undefined
  }

  chain(chain: number | string): string {
    return typeof chain === 'string' ? chain : this.chainName(chain)
  }

  /** What we can call an address, if anything. */
  name(address: Address): string | undefined {
    if (address === this.account) return 'your account'
    const { symbol, asset } = this.facts[address] ?? {}
    return this.contractName(address) ?? (symbol && `the ${symbol} ${asset ? 'vault' : 'contract'}`)
  }

  /** The chain was asked about it, and it is no contract that we recognise. */
  isStranger(address: Address): boolean {
    return this.facts[address] !== undefined && !this.contractName(address)
  }

  party(address: Address): string {
    return this.name(address) ?? this.short(address)
  }

  /**
   * Negative once it has passed on the chain. On a chain that is in the past, an App that reads its
   * own clock still means a time from now.
   */
  secondsUntil(time: bigint): bigint {
    const isFromNow = this.#chainSeconds < this.nowSeconds && this.nowSeconds <= time
    return time - (isFromNow ? this.nowSeconds : this.#chainSeconds)
  }

  isNever(seconds: bigint): boolean {
    return this.secondsUntil(seconds) > neverAfterSeconds
  }

  time(seconds: bigint): string {
    if (this.isNever(seconds)) return 'never'
    return new Date(Number(seconds) * 1000).toLocaleString('en', {
      dateStyle: 'medium',
      timeStyle: 'short',
    })
  }
}
