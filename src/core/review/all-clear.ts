import { rolesOf } from '../evm/decode/roles.ts'
import { type Card, isOpen } from '../thread/cards.ts'
import type { Review } from './review.ts'
import { mentionReader, plainText } from './risks/read-label.ts'

/** What a simulated card with no risk says. It is whole only if the simulation saw everything. */
export function allClearOf(card: Card, { risks, steps, worst, words, addresses }: Review) {
  const chain = card.simulation?.chain
  if (risks.length > 0 || !worst || !isOpen(card) || card.state === 'Blocked') return undefined
  if (chain?.verdict !== 'passed') return undefined
  if (chain.approximate)
    return { isWhole: false, text: 'No risk found, as far as an approximate simulation sees' }
  if (chain.note) return { isWhole: false, text: 'No risk found, but not every balance was read' }
  if (worst.steps.some(({ unknown }) => unknown))
    return { isWhole: false, text: 'No risk found, but the worst case is not known' }

  const roles = steps.flatMap(({ intents }) => intents.map(rolesOf))
  const read = mentionReader(addresses.flatMap((one) => words.units(one).symbol ?? []))
  const statesAmount = (label: string) =>
    read(plainText(label)).some(({ isToken, hasNumber }) => isToken && hasNumber)
  const checked = [
    'worst case',
    roles.some(({ recipient }) => recipient) && 'payee',
    roles.some(({ spender }) => spender) && 'approval',
    // A label's words are not read, so one with no amount has had no check to speak of.
    steps.some(({ label = '' }) => statesAmount(label)) && 'figures',
  ].filter((part) => part !== false)
  return { isWhole: true, text: `Checked: ${new Intl.ListFormat('en-GB').format(checked)}` }
}
