import { decodeErrorResult, type Hex, parseAbi, slice } from 'viem'
import { causeNamedIn, type RevertCause } from '../thread/revert-cause.ts'

// The standard token errors (ERC-6093) and OpenZeppelin's own.
const knownErrors = parseAbi([
  'error ERC20InsufficientBalance(address sender, uint256 balance, uint256 needed)',
  'error ERC20InsufficientAllowance(address spender, uint256 allowance, uint256 needed)',
  'error ERC20InvalidReceiver(address receiver)',
  'error ERC20InvalidSpender(address spender)',
  'error ERC721InsufficientApproval(address operator, uint256 tokenId)',
  'error ERC721NonexistentToken(uint256 tokenId)',
  'error ERC721IncorrectOwner(address sender, uint256 tokenId, address owner)',
  'error ERC1155InsufficientBalance(address sender, uint256 balance, uint256 needed, uint256 id)',
  'error ERC4626ExceededMaxDeposit(address receiver, uint256 assets, uint256 max)',
  'error ERC4626ExceededMaxWithdraw(address owner, uint256 assets, uint256 max)',
  'error ERC4626ExceededMaxRedeem(address owner, uint256 shares, uint256 max)',
  'error ERC721InvalidReceiver(address receiver)',
  'error ERC1155InvalidReceiver(address receiver)',
  'error ERC1155MissingApprovalForAll(address operator, address owner)',
  'error ERC2612ExpiredSignature(uint256 deadline)',
  'error SafeERC20FailedOperation(address token)',
  'error OwnableUnauthorizedAccount(address account)',
  'error AccessControlUnauthorizedAccount(address account, bytes32 neededRole)',
  'error EnforcedPause()',
  'error Panic(uint256 code)',
  'error Error(string reason)',
])

const panics: Record<string, string> = {
  1: 'an assertion failed',
  17: 'arithmetic overflow or underflow',
  18: 'division by zero',
  33: 'a value that is none of the allowed ones',
  49: 'an item was taken from an empty list',
  50: 'an array index out of bounds',
  65: 'it asked for too much memory',
}

/** Said ahead of an error's name and fields, which are hard to read alone. */
const plainWords: Partial<Record<RevertCause, string>> = {
  balance: 'the account holds too little of the token',
  allowance: 'the token has not been approved for this',
  vaultLimit: 'the amount is more than the vault allows',
}

const offchainLookup = '0x556f1830'

export interface Revert {
  reason: string
  cause?: RevertCause | undefined
}

/** Reads a failed call's return data. */
export function decodeRevert(data: Hex): Revert {
  if (data.length < 10) return { reason: 'no reason was given, or it ran out of gas' }
  const selector = slice(data, 0, 4)
  if (selector === offchainLookup)
    return { reason: 'it asks for data from a website, which a transaction cannot fetch' }
  try {
    const { errorName, args, abiItem } = decodeErrorResult({ abi: knownErrors, data })
    if (errorName === 'Error') return { reason: args[0], cause: causeNamedIn(args[0]) }
    if (errorName === 'Panic') {
      const reason = panics[`${args[0]}`] ?? `panic ${args[0]}`
      return { reason, cause: args[0] === 17n ? 'arithmetic' : undefined }
    }
    const fields = abiItem.inputs.map(({ name }, index) => `${name}: ${args[index]}`)
    const exact = `${errorName}(${fields.join(', ')})`
    const cause = causeNamedIn(errorName)
    const plain = cause && plainWords[cause]
    return { reason: plain ? `${plain}. ${exact}` : exact, cause }
  } catch {
    return { reason: `custom error ${selector}`, cause: causeNamedIn(selector) }
  }
}
