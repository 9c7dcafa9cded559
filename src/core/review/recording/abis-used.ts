import { toFunctionSelector } from 'viem'
import type { Card } from '../../thread/cards.ts'
import type { Recording } from '../../thread/recording/recording.ts'
import type { Surroundings } from '../review.ts'

/** The pasted functions that the cards call, directly or inside another call. The rest stay private. */
export function abisUsed(
  cards: Card[],
  pasted: Surroundings['abis'],
): Pick<Recording['chains'][number], 'abis'> {
  const bytes = cards
    .flatMap(({ steps }) => steps)
    .map(({ payload }) => (payload?.kind === 'call' ? `${payload.to} ${payload.data}` : ''))
    .join(' ')
    .toLowerCase()
  const isNamed = (hex: string) => bytes.includes(hex.slice(2).toLowerCase())
  const used = Object.entries(pasted).flatMap(([contract, abi = []]) => {
    const called = isNamed(contract) ? abi.filter((one) => isNamed(toFunctionSelector(one))) : []
    return called.length > 0 ? [[contract, called] as const] : []
  })
  return used.length > 0 ? { abis: Object.fromEntries(used) } : {}
}
