import * as z from 'zod/mini'

export const revertCauseSchema = z.enum([
  'price',
  'deadline',
  'allowance',
  'balance',
  'transfer',
  'liquidity',
  'vaultLimit',
  'notOwner',
  'recipient',
  'paused',
  'unauthorised',
  'arithmetic',
])
export type RevertCause = z.infer<typeof revertCauseSchema>

/** What contracts and nodes call each cause: by a message, an error's name or its selector. */
const names: Record<RevertCause, RegExp> = {
  price:
    /INSUFFICIENT_(OUTPUT|[AB])_AMOUNT|EXCESSIVE_INPUT_AMOUNT|Too ?little ?received|Too ?much ?requested|Price slippage check|InsufficientOutputAmount|Return ?amount ?is ?not ?enough|Min return not reached|fewer coins than expected|BAL#507|0x(39d35496|739dbe52|849eaf98|8ab0bc16|8b063d73|12bacdd3|064a4ec6|42301c23|97a6f3b9)\b/i,
  deadline:
    /Router: EXPIRED|Transaction too old|DeadlinePassed|ExpiredSignature|SignatureExpired|expired deadline|BAL#508|0x(5bf6f916|cd21db4f|62791302)\b/i,
  allowance:
    /Insufficient ?A(llowance|pproval)|exceeds allowance|AllowanceExpired|MissingApprovalForAll|0x(fb8f41b2|d81b2f2e|f96fb071)\b/i,
  balance: /Insufficient[ -]?Balance|exceeds balance|0xe450d38c\b/i,
  transfer: /TRANSFER_FROM_FAILED|TransferFromFailed|SafeERC20FailedOperation|\bSTF\b/,
  liquidity: /INSUFFICIENT_LIQUIDITY\b/,
  vaultLimit: /ERC4626ExceededMax/,
  notOwner: /ERC721(IncorrectOwner|NonexistentToken)/,
  recipient: /ERC(20|721|1155)InvalidReceiver/,
  paused: /EnforcedPause|Pausable: paused/,
  unauthorised:
    /OwnableUnauthorizedAccount|AccessControlUnauthorizedAccount|caller is not the owner/,
  arithmetic: /arithmetic (overflow or underflow|underflow or overflow)|ds-math-sub-underflow/i,
}

/** For a revert that is known only by its text: a contract's message, a backend's report or an older log. */
export function causeNamedIn(text: string): RevertCause | undefined {
  return revertCauseSchema.options.find((cause) => names[cause].test(text))
}
