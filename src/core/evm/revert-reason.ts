import { decodeErrorResult, type Hex, parseAbi, slice } from 'viem'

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

const plainWords = [
  [/InsufficientBalance/, 'the account holds too little of the token'],
  [/InsufficientA/, 'the token has not been approved for this'],
  [/ExceededMax/, 'the amount is more than the vault allows'],
] as const

const offchainLookup = '0x556f1830'

/** Turns a failed call's return data into words. */
export function revertReason(data: Hex): string {
  if (data.length < 10) return 'no reason was given, or it ran out of gas'
  if (data.startsWith(offchainLookup)) {
    return 'it asks for data from a website, which a transaction cannot fetch'
  }
  try {
    const error = decodeErrorResult({ abi: knownErrors, data })
    if (error.errorName === 'Error') return error.args[0]
    if (error.errorName === 'Panic') return panics[`${error.args[0]}`] ?? `panic ${error.args[0]}`
    const fields = error.abiItem.inputs.map(({ name }, index) => `${name}: ${error.args[index]}`)
    const exact = `${error.errorName}(${fields.join(', ')})`
    const plain = plainWords.find(([name]) => name.test(error.errorName))?.[1]
    return plain ? `${plain}. ${exact}` : exact
  } catch {
    return `custom error ${slice(data, 0, 4)}`
  }
}
