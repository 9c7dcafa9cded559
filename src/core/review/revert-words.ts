import type { RevertCause } from '../thread/revert-cause.ts'

/** What a revert means for the user. */
export const revertWords: Record<RevertCause, string> = {
  price: 'The price moved past the limit that this allows. Ask the App for a new quote.',
  deadline: 'Its deadline has passed. Ask the App for a new one.',
  allowance: 'The token has not been approved for this amount. Ask the App to approve it first.',
  balance: 'The account holds too little of the token.',
  transfer:
    'The token could not be moved. Usually the account holds too little of it, or has not approved it.',
  liquidity: 'The pool holds too little for this trade. Try a smaller amount.',
  vaultLimit: 'The amount is more than the vault allows.',
  notOwner: 'The account does not own that item.',
  recipient: 'The token refuses that recipient.',
  paused: 'The contract is paused.',
  unauthorised: 'The contract does not let this account do that.',
  arithmetic:
    "The contract's arithmetic went out of range. Often an amount is more than is held or approved.",
}
