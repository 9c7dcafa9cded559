import type { WalletRequests } from '../thread/session.ts'

/** Where a protocol has no attempts, only our journal stands between this and a second send. */
export const grantFreely: WalletRequests['openAttempt'] = async ({ payload }, _key, rest) => ({
  id: undefined,
  payload,
  rest: rest?.map((step) => step.payload),
})
