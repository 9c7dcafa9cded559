import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { fieldsOf } from '#core/base/fields-of.ts'

/** Wallets, their bridges and their libraries each wrap the real error in one of their own. */
function layersOf(error: unknown, depth = 0): Record<string, unknown>[] {
  if (typeof error === 'string') return [{ message: error }]
  if (typeof error !== 'object' || error === null || depth > 5) return []
  const layer = error as Record<string, unknown>
  const inner = [
    layer.cause,
    layer.data,
    layer.error,
    layer.originalError,
    fieldsOf(layer.info).error,
  ]
  return [layer, ...inner.flatMap((each) => layersOf(each, depth + 1))]
}

export function hasErrorCode(error: unknown, ...codes: (number | string)[]): boolean {
  const wanted = codes.map(String)
  return layersOf(error).some(({ code }) => wanted.includes(String(code)))
}

function says(error: unknown, words: RegExp): boolean {
  return layersOf(error).some(({ message }) => typeof message === 'string' && words.test(message))
}

/** EIP-1193, WalletConnect, a declined upgrade in EIP-5792, ethers, and Trezor. */
// biome-ignore format: grouped by source
const declinedCodes = [
  4001, 5000, 5750, 'ACTION_REJECTED',
  'Failure_ActionCancelled', 'Failure_PinCancelled', 'Method_Cancel',
]
/** 0x6985 and 0x5501 are what a Ledger answers when its user refuses. */
const declinedWords =
  /\buser (has )?(rejected|denied|declined|cancell?ed|refused)|\b(rejected|denied|declined|cancell?ed) by (the )?user|\b0x(6985|5501)\b/i

/**
 * The request itself was turned down: unauthorised, unsupported, on another chain, malformed, or
 * behind another prompt. A disconnect (4900) is not among them, since it can follow a send.
 */
// biome-ignore format: grouped by source
const unsentCodes = [
  4100, 4200, 4901, 4902, -32600, -32601, -32602, -32002,
  5700, 5710, 5740, 5760,
  3, 'UNPREDICTABLE_GAS_LIMIT', 'INSUFFICIENT_FUNDS',
]
/** A failed gas estimate, an account that cannot pay, or a device that could not sign. */
const unsentWords =
  /execution reverted|cannot estimate gas|gas required exceeds|insufficient funds|intrinsic gas too low|blind signing|\b0x(5515|6511|6a80|6b0c|6d00|6e00)\b/i

/** Signs that a node has seen the transaction, whatever code they come under. */
const sentWords = /already known|known transaction|already imported|nonce too low/i
const mayHaveGone = (error: unknown) =>
  says(error, sentWords) || layersOf(error).some((layer) => layer.transactionHash || layer.receipt)

/** Throws a prompt's error as `Wallet` promises it. What leaves real doubt is thrown as it came. */
export function explainPrompt(error: unknown): never {
  if (mayHaveGone(error)) throw error
  // A contract chooses the words of its revert, so they never count as the user's.
  const isDeclined = says(error, declinedWords) && !says(error, /revert/i)
  if (isDeclined || hasErrorCode(error, ...declinedCodes)) {
    throw new PlaygroundError('wallet-declined', 'You declined in the wallet.', {
      hint: 'Nothing was signed.',
    })
  }
  if (!hasErrorCode(error, ...unsentCodes) && !says(error, unsentWords)) throw error
  const reason = messageOf(
    layersOf(error).findLast(({ code, message }) => code && message) ?? error,
  )
  throw new PlaygroundError('wallet-not-ready', `The wallet did not take it: ${reason}`, {
    hint: 'Nothing was sent.',
  })
}
