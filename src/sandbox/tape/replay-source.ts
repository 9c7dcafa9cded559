import type { Answer, PinnedSource, Read } from '../chain/open-source.ts'
import { emptyAccount, refusal, shortest, sortRead } from './sort-read.ts'
import type { TapedSource } from './source-schema.ts'

/**
 * A fork's source, made from a tape alone. State that the tape lacks is given as empty, so that a
 * payment to a new address still runs and can be seen to be wrong. `onGap` hears of each such read.
 */
export function replaySource(
  taped: TapedSource,
  chainId: number,
  onGap: (read: string) => void,
): PinnedSource {
  const block = Number(taped.block.number)
  // An edited tape may spell addresses and slots in any way.
  const accounts = new Map(
    Object.entries(taped.accounts).map(([address, { storage = {}, ...account }]) => {
      const slots = new Map(Object.entries(storage).map(([slot, value]) => [shortest(slot), value]))
      return [address.toLowerCase(), { ...account, slots }]
    }),
  )

  async function ask(read: Read): Promise<Answer> {
    const place = sortRead(read, chainId, block)
    switch (place.kind) {
      case 'fixed':
        return place.answer
      case 'block':
        return { result: taped.block }
      case 'account': {
        const account = accounts.get(place.address)
        if (!account) onGap(`the account ${place.address}`)
        return { result: account?.[place.field] ?? emptyAccount[place.field] }
      }
      case 'slot': {
        const value = accounts.get(place.address)?.slots.get(place.slot)
        if (!value) onGap(`storage of ${place.address}`)
        return { result: value ?? '0x0' }
      }
      case 'other': {
        const answer = taped.reads[place.key]
        if (!answer) onGap(`an answer to ${read.method}`)
        return answer && 'result' in answer ? answer : refusal(answer?.refused ?? -32000)
      }
    }
  }
  return { ask, block }
}
