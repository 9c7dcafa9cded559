import type { Address, Hex } from 'viem'
import type { Asset } from '../../thread/chain-simulation.ts'
import type { Description } from '../../thread/description.ts'

interface Argument {
  name: string
  type: string
  value: string
}

/** A cut that goes to someone else: an amount of an asset, or a share in hundredths of a percent. */
export interface Fee {
  to?: Address | undefined
  asset?: Asset | undefined
  amount?: bigint | undefined
  bps?: bigint | undefined
  /** The most that may be charged. */
  isCap?: boolean
}

/** The least that a bridge delivers. Its token is on another chain, which is not read. */
export interface Arrival {
  amount: bigint
  token?: Hex | undefined
  /** Given only where the decoder knows the token. */
  units?: { symbol: string; decimals: number } | undefined
}

/** What a router is left holding: at least `amount`, and more if a price decides how much is used. */
export interface Leftover {
  asset: Asset
  amount: bigint
  mayBeMore: boolean
}

/** What else a router's steps can take from the account, and the least that they hand to it. */
export type Besides = Record<'pays' | 'receives', { asset: Asset; amount: bigint; isBound: true }[]>

type Action =
  | {
      kind: 'send'
      asset: Asset
      amount: bigint
      to: Address
      owner?: Address
      deadline?: bigint
      note?: string
    }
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
      /** Whose tokens a permit is for. Anyone can hand in another account's. */
      owner?: Address | undefined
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
      /** Whose shares are given up. */
      owner?: Address | undefined
    }
  | {
      kind: 'swap'
      /** An order may name no contract. */
      router: Address | undefined
      assetIn: Asset
      assetOut: Asset
      /** The exact side is as given. The other is a maximum in, or a minimum out. */
      exact: 'in' | 'out'
      amountIn: bigint
      amountOut: bigint
      to: Address
      deadline?: bigint | undefined
      /** A signed offer, which someone else fills later. */
      isOrder?: boolean
      inParts?: boolean
      besides?: Besides
      strands?: Leftover[]
      fees?: Fee[] | undefined
    }
  | {
      kind: 'lend'
      action: 'supply' | 'withdraw' | 'borrow' | 'repay'
      pool: Address
      asset: Asset
      amount: bigint | 'all'
      /** The amount counts the pool's shares, and not the asset. */
      inShares?: boolean
      isCollateral?: boolean
      /** Whose deposit or debt it is. */
      onBehalfOf: Address
      /** Who gets what is withdrawn or borrowed. */
      to?: Address
    }
  | { kind: 'stake'; pool: Address; asset: Asset; amount: bigint; to: Address }
  | {
      kind: 'bridge'
      router: Address
      asset: Asset
      amount: bigint
      /** A chain id, or the name of a chain that has none. */
      destinationChain: number | string
      /** Who receives there: a checksummed address, or 32 bytes where addresses are longer. */
      to: Hex
      arrives?: Arrival | undefined
      deadline?: bigint | undefined
      fees?: Fee[] | undefined
    }
  | {
      kind: 'outcome-order'
      exchange: Address
      side: 'buy' | 'sell'
      /** The account's own wallet at the exchange, which pays and receives. */
      proxy?: Address
      /** The id of the outcome's token. */
      outcome: bigint
      /** Counted in the collateral's decimals. */
      shares: bigint
      /** Known only for a known exchange. */
      collateral: Address | undefined
      /** Of collateral: what a buyer pays, or the least that a seller gets. */
      amount: bigint
      to: Address
      deadline?: bigint | undefined
      fees?: Fee[] | undefined
    }
  | { kind: 'log-in'; service: string; account: Address }
  /** The most that a Safe pays for its gas. With no receiver, it goes to whoever submits the transaction. */
  | { kind: 'refund'; asset: Asset; amount: bigint; receiver: Address | undefined }
  /** Runs the target's code with all the powers of the caller. */
  | { kind: 'delegatecall'; target: Address }
  /** Changes who controls an account. `change` is a sentence that `party`, if any, completes. */
  | { kind: 'control'; change: string; party?: Address | undefined }
  | {
      kind: 'liquidity'
      action: 'add' | 'remove'
      router: Address
      /** The most that goes in, or the least that comes out. */
      legs: { asset: Asset; amount: bigint }[]
      /** A deposit's minimums, which are all that hold it to the pool's price. */
      leastIn?: bigint[]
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
  /** The Safe that does this with its own funds, and so stands in for the account. */
  safe?: Address
  /** The contract whose allowance pays for this, where that is not the one that is called. */
  pulledBy?: Address
  /** The deadline of the multicall around this, where that comes before its own. */
  callDeadline?: bigint
  /** A part of the request that its decoder does not read, worded as a thing not checked. */
  leavesOut?: string | undefined
  /** What is sent to the target of a call that no decoder reads, and by whom. */
  calldata?: { from: Address; data: Hex }
  /** What an ERC-7730 descriptor says of an opaque intent, which stays opaque. */
  described?: Description
}

export type IntentOf<Kind extends Intent['kind']> = Extract<Intent, { kind: Kind }>

/** No supply comes near 2^128. Some older tokens store allowances in 96 bits. */
export function isUnlimited(amount: bigint): boolean {
  return amount >= 2n ** 128n || amount === 2n ** 96n - 1n
}

export function isApproval({ kind }: Intent): boolean {
  return kind === 'allow' || kind === 'allow-nft' || kind === 'allow-all'
}

/** Setting the same approval again pays nothing, and gives nothing more. */
export function isSafeToRepeat(intent: Intent): boolean {
  return isApproval(intent) && !(intent.kind === 'allow' && intent.adds)
}

export function isOrder(intent: Intent): boolean {
  return intent.kind === 'outcome-order' || (intent.kind === 'swap' && !!intent.isOrder)
}

export function isOpaque({ kind }: Intent): boolean {
  return kind === 'call' || kind === 'unknown' || kind === 'sign'
}

/** Half as much again leaves room for slippage. */
export function isWellAbove(amount: bigint, needed: bigint): boolean {
  return 2n * amount > 3n * needed
}
