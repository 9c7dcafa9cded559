const priceMoved = 'The price moved past the limit that this allows. Ask the App for a new quote.'

/**
 * Reverts reach us as text, from the chain and from backends alike, so they are recognised as text.
 * A custom error that nobody decoded is known by its selector. The first match wins.
 */
const meanings: [RegExp, string][] = [
  [
    /INSUFFICIENT_(OUTPUT|[AB])_AMOUNT|EXCESSIVE_INPUT_AMOUNT|Too ?little ?received|Too ?much ?requested|Price slippage check|InsufficientOutputAmount|Return ?amount ?is ?not ?enough|Min return not reached|fewer coins than expected|BAL#507|0x(39d35496|739dbe52|849eaf98|8ab0bc16|8b063d73|12bacdd3|064a4ec6|42301c23|97a6f3b9)\b/i,
    priceMoved,
  ],
  [
    /Router: EXPIRED|Transaction too old|DeadlinePassed|ExpiredSignature|SignatureExpired|expired deadline|BAL#508|0x(5bf6f916|cd21db4f|62791302)\b/i,
    'Its deadline has passed. Ask the App for a new one.',
  ],
  [
    /Insufficient ?A(llowance|pproval)|exceeds allowance|AllowanceExpired|MissingApprovalForAll|0x(fb8f41b2|d81b2f2e|f96fb071)\b/i,
    'The token has not been approved for this amount. Ask the App to approve it first.',
  ],
  [
    /Insufficient[ -]?Balance|exceeds balance|0xe450d38c\b/i,
    'The account holds too little of the token.',
  ],
  [
    /TRANSFER_FROM_FAILED|TransferFromFailed|SafeERC20FailedOperation|\bSTF\b/,
    'The token could not be moved. Usually the account holds too little of it, or has not approved it.',
  ],
  [/INSUFFICIENT_LIQUIDITY\b/, 'The pool holds too little for this trade. Try a smaller amount.'],
  [/ERC4626ExceededMax/, 'The amount is more than the vault allows.'],
  [/ERC721(IncorrectOwner|NonexistentToken)/, 'The account does not own that item.'],
  [/ERC(20|721|1155)InvalidReceiver/, 'The token refuses that recipient.'],
  [/EnforcedPause|Pausable: paused/, 'The contract is paused.'],
  [
    /OwnableUnauthorizedAccount|AccessControlUnauthorizedAccount|caller is not the owner/,
    'The contract does not let this account do that.',
  ],
  [
    /arithmetic (overflow or underflow|underflow or overflow)|ds-math-sub-underflow/i,
    "The contract's arithmetic went out of range. Often an amount is more than is held or approved.",
  ],
]

/** What a common revert means for the user, or nothing for one that we do not know. */
export function revertInWords(text: string): string | undefined {
  return meanings.find(([pattern]) => pattern.test(text))?.[1]
}
