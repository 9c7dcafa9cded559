import type { Address } from 'viem'
import type { Asset } from '../simulate/chain-simulation.ts'

interface Argument {
  name: string
  type: string
  value: string
}

type Action =
  | { kind: 'send'; asset: Asset; amount: bigint; to: Address; owner?: Address; deadline?: bigint }
  | {
      kind: 'send-nft'
      token: Address
      items: { id: bigint; amount?: bigint | undefined }[]
      to: Address
      owner: Address
    }
  | {
      kind: 'allow'
      token: Address
      spender: Address
      amount: bigint
      via?: 'permit' | 'permit2'
      /** It adds to the present allowance instead of replacing it. */
      adds?: boolean
      /** Until when the allowance lasts, where it has an end. */
      expiresAt?: bigint
      /** Until when the signature can be used. */
      deadline?: bigint
    }
  | { kind: 'allow-nft'; token: Address; spender: Address; id: bigint; deadline?: bigint }
  | { kind: 'allow-all'; token: Address; spender: Address; approved: boolean }
  | { kind: 'wrap' | 'unwrap'; token: Address; amount: bigint }
  | {
      kind: 'vault'
      action: 'deposit' | 'mint' | 'withdraw' | 'redeem'
      vault: Address
      /** The vault's underlying token, when the chain could be asked. */
      asset: Address | undefined
      amount: bigint
      to: Address
    }
  | {
      kind: 'swap'
      router: Address
      assetIn: Asset
      assetOut: Asset
      /** The exact side is as given. The other is a maximum in, or a minimum out. */
      exact: 'in' | 'out'
      amountIn: bigint
      amountOut: bigint
      to: Address
      deadline: bigint
    }
  | {
      kind: 'liquidity'
      action: 'add' | 'remove'
      router: Address
      /** The most that goes in, or the least that comes out. */
      legs: { asset: Asset; amount: bigint }[]
      to: Address
      deadline: bigint
    }
  | {
      kind: 'call'
      target: Address
      value: bigint
      name: string
      args: Argument[]
      source: 'standard' | 'trace' | 'abi'
    }
  | { kind: 'unknown'; target: Address; value: bigint }
  | { kind: 'sign'; subject: string }

/** One thing that a call or a signature asks for, read from its bytes. Times are Unix seconds. */
export type Intent = Action & {
  /** The contract that makes this call, and so acts on its own tokens instead of the account's. */
  relay?: Address
}

export type IntentOf<Kind extends Intent['kind']> = Extract<Intent, { kind: Kind }>

/** No supply comes near 2^128. Some older tokens store allowances in 96 bits. */
export function isUnlimited(amount: bigint): boolean {
  return amount >= 2n ** 128n || amount === 2n ** 96n - 1n
}

export function isApproval({ kind }: Intent): boolean {
  return kind === 'allow' || kind === 'allow-nft' || kind === 'allow-all'
}

export function isOpaque({ kind }: Intent): boolean {
  return kind === 'call' || kind === 'unknown' || kind === 'sign'
}

/** Every address that an intent names. */
export function addressesOf(intent: Intent): Address[] {
  const values = [
    ...Object.values(intent),
    ...(intent.kind === 'liquidity' ? intent.legs.map(({ asset }) => asset) : []),
  ]
  return values.filter(
    (value): value is Address => typeof value === 'string' && /^0x[0-9a-f]{40}$/i.test(value),
  )
}

/** The tokens and amounts that an intent names. A bound is not the amount that will move. */
export function amountsOf(intent: Intent): { asset: Asset; amount: bigint; isBound?: boolean }[] {
  switch (intent.kind) {
    case 'send':
      return [intent]
    case 'allow':
    case 'unwrap':
      return [{ asset: intent.token, amount: intent.amount }]
    case 'wrap':
      return [{ asset: 'native', amount: intent.amount }]
    case 'vault': {
      const isInShares = intent.action === 'mint' || intent.action === 'redeem'
      const asset = isInShares ? intent.vault : intent.asset
      return asset ? [{ asset, amount: intent.amount }] : []
    }
    case 'swap':
      return [
        { asset: intent.assetIn, amount: intent.amountIn, isBound: intent.exact !== 'in' },
        { asset: intent.assetOut, amount: intent.amountOut, isBound: intent.exact !== 'out' },
      ]
    case 'liquidity':
      return intent.legs.map((leg) => ({ ...leg, isBound: true }))
    default:
      return []
  }
}

/** The most that an intent draws on an allowance, as far as its bytes say. */
export function drawOn(
  { token, spender }: { token: Address; spender: Address },
  intent: Intent,
): bigint {
  if (intent.relay) return 0n
  if (intent.kind === 'swap' && intent.router === spender)
    return intent.assetIn === token ? intent.amountIn : 0n
  if (intent.kind === 'vault' && intent.action === 'deposit' && intent.vault === spender)
    return intent.asset === token ? intent.amount : 0n
  if (intent.kind === 'liquidity' && intent.action === 'add' && intent.router === spender)
    return intent.legs.find(({ asset }) => asset === token)?.amount ?? 0n
  return 0n
}

/** Half as much again leaves room for slippage. */
export function isWellAbove(amount: bigint, needed: bigint): boolean {
  return 2n * amount > 3n * needed
}
