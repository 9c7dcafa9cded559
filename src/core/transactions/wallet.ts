import type { Address, Hash, Hex } from 'viem'
import type { CallPayload, MessagePayload } from './request.ts'

/**
 * The wallet as committing sees it. A refusal by the user rejects with `wallet-declined`, and a
 * failure before any prompt with `wallet-not-ready`. After any other error, a send may have gone.
 */
export interface Wallet {
  /** Resolves once the wallet is really on this account and chain. */
  prepare(signer: { chainId: number; from: Address }): Promise<void>
  send(call: CallPayload): Promise<Hash>
  sign(message: MessagePayload): Promise<Hex>
  /** Whether it can send calls as one atomic bundle as it is, with no upgrade. It never prompts. */
  canBundle?(signer: { chainId: number; from: Address }): Promise<boolean>
}
