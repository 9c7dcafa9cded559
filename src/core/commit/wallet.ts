import type { Address, Hash, Hex } from 'viem'
import type { CallPayload, MessagePayload } from '../thread/request.ts'

/** How a bundle stands, in the wallet's words. `mined` says nothing of whether it worked. */
export type BundleStatus = { state: 'waiting' | 'dropped' } | { state: 'mined'; hashes: Hash[] }

/**
 * The wallet as committing sees it. A refusal by the user rejects with `wallet-declined`, and a
 * failure that shows nothing was sent with `wallet-not-ready`. After any other error, a send may
 * have gone.
 */
export interface Wallet {
  /** Resolves once the wallet is really on this account and chain. */
  prepare(signer: { chainId: number; from: Address }): Promise<void>
  /** Resolves to no hash where the wallet took the call but has none to give, as for a Safe. */
  send(call: CallPayload): Promise<Hash | undefined>
  sign(message: MessagePayload): Promise<Hex>
  /** EIP-5792. Only `send` prompts. */
  bundles?: {
    /** Whether the account sends atomic bundles as it is, with no upgrade. */
    areSupported(signer: { chainId: number; from: Address }): Promise<boolean>
    /** Resolves to the bundle's id. It rejects with `unsupported` if single sends may follow. */
    send(calls: [CallPayload, ...CallPayload[]]): Promise<string>
    /** Resolves to nothing where the wallet cannot say. */
    status(id: string): Promise<BundleStatus | undefined>
  }
}
