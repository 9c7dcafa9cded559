import type { Action } from '../../evm/decode/actions.ts'
import type { EvidenceCheck } from '../journey-schema.ts'

export type WantedAction = Pick<
  Extract<EvidenceCheck, { type: 'wallet_request' }>,
  'action' | 'token' | 'amount' | 'recipient'
>

/** Absent where the bytes leave it open. */
export type Fit = boolean | undefined

const all = (fits: Fit[]): Fit => !fits.includes(false) && (fits.every(Boolean) || undefined)
const any = (fits: Fit[]): Fit =>
  fits.includes(true) || (fits.includes(undefined) ? undefined : false)

const same = (wanted: string | bigint | undefined, seen: string | undefined): Fit =>
  wanted === undefined ||
  (seen === undefined ? undefined : `${wanted}`.toLowerCase() === seen.toLowerCase())

export function fitAction({ action, token, amount, recipient }: WantedAction, seen: Action): Fit {
  return all([
    same(action, seen.action),
    same(recipient, seen.recipient),
    (token ?? amount) === undefined ||
      any(seen.assets.map((one) => all([same(token, one.token), same(amount, one.amount)]))),
  ])
}

export function describeWanted({ action, token, amount, recipient }: WantedAction): string {
  return Object.entries({ action, token, amount, recipient })
    .flatMap(([field, value]) => (value === undefined ? [] : `${field} is ${value}`))
    .join(', ')
}

export function describeAction({ action, assets, recipient }: Action): string {
  if (!action) return 'something that is not decoded'
  const what = assets.map(
    ({ token = 'an unknown token', amount = 'an open amount' }) => ` ${amount} of ${token}`,
  )
  return `${action}${what.join(' and')}${recipient ? ` to ${recipient}` : ''}`
}
