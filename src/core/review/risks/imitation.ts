import type { Address } from 'viem'
import { looksAlike } from '../../base/look-alike.ts'
import { knownName } from '../../evm/decode/decoders.ts'
import { counterpartiesOf } from '../../evm/decode/roles.ts'
import type { Acquaintance } from '../acquaintances.ts'
import { bytesAlone, eachIntent, serious } from './rule.ts'

const parts = { paid: 'The recipient', approved: 'The spender' }
const originals = {
  own: 'your own account',
  paid: 'one that you paid before',
  approved: 'one that you approved before',
  typed: 'one that you wrote in this thread',
}

/**
 * Neither writing an address nor paying it clears it: a victim copies the imitation from their
 * wallet's history, and may do so twice. Of two that were both dealt with, the first is the original.
 */
function originalOf(address: Address, own: Address[], known: Acquaintance[]) {
  const account = own.find((one) => looksAlike(address, one))
  if (account) return { address: account, what: originals.own }
  let wasDealtWith = false
  for (const { address: other, how } of known) {
    if (how === 'mistyped') continue
    if (how !== 'typed' && other === address) wasDealtWith = true
    if ((how === 'typed' || !wasDealtWith) && looksAlike(address, other))
      return { address: other, what: originals[how] }
  }
  return undefined
}

export const imitatedAddress = eachIntent(
  bytesAlone,
  ({ intent }, { from, wallet, chainId, acquaintances = [] }) => {
    const own = [from, wallet?.address, intent.safe].filter((one) => one !== undefined)
    return counterpartiesOf(intent).flatMap(({ address, how }) => {
      if (own.includes(address) || knownName(chainId, address)) return []
      const original = originalOf(address, own, acquaintances)
      if (!original) return []
      const text = `${parts[how]} only looks like ${original.what}. Compare it: ${address} is not ${original.address}.`
      return { ...serious(text), subject: address }
    })
  },
)

/** A model can get a typo past every parser, by writing the address in lower case. */
export const mistypedAddress = eachIntent(bytesAlone, ({ intent }, { acquaintances = [] }) =>
  counterpartiesOf(intent).flatMap(({ address, how }) => {
    const ways = acquaintances.flatMap((one) =>
      one.address.toLowerCase() === address.toLowerCase() ? one.how : [],
    )
    if (!ways.includes('mistyped') || ways.includes('typed')) return []
    const text = `${parts[how]} is an address that you wrote with a wrong checksum, so it may hold a typo. Copy it again from its source.`
    return { ...serious(text), subject: address }
  }),
)
