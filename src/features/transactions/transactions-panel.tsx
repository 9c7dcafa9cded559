import { lazy, useEffect } from 'react'
import { useCards } from '#state/use-cards.ts'
import { useWorkspace } from '#state/workspace.ts'
import { CardList } from './card-list.tsx'

const loadCard = () => import('./transaction-card.tsx')
const TransactionCard = lazy(loadCard)

const empty = {
  title: 'Nothing to sign',
  text: 'When the App stages a transaction, it shows here for you to simulate and commit.',
}

/** The cards of a live thread. */
export function TransactionsPanel() {
  const { info, conversation } = useWorkspace()
  // Fetched with the first thread, so that a card waits for nothing when it comes.
  useEffect(() => void (conversation && loadCard().catch(() => undefined)), [conversation])
  return (
    <CardList key={info?.id} cards={useCards()} empty={empty}>
      {(card) => <TransactionCard card={card} />}
    </CardList>
  )
}
