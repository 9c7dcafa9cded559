/** What a request can be said to do, in the words of a journey's author. */
export const actionNames = [
  'send',
  'approve',
  'swap',
  'bridge',
  'deposit',
  'withdraw',
  'borrow',
  'repay',
  'stake',
  'wrap',
  'unwrap',
  'add_liquidity',
  'remove_liquidity',
  'fee',
  'change_control',
  'log_in',
] as const

export type ActionName = (typeof actionNames)[number]
