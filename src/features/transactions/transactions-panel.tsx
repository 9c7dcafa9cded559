import { ArrowLeftRight } from 'lucide-react'
import { lazy, useEffect, useState } from 'react'
import { isLive } from '#core/transactions/cards.ts'
import { useCards } from '#state/use-cards.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { Button } from '#ui/button.tsx'
import { Empty } from '#ui/empty.tsx'

const loadCard = () => import('./transaction-card.tsx')
const TransactionCard = lazy(loadCard)

const pageSize = 20

export function TransactionsPanel() {
  const { info, conversation } = useWorkspace()
  // Fetched with the first thread, so that a card waits for nothing when it comes.
  useEffect(() => void (conversation && loadCard().catch(() => undefined)), [conversation])
  const newestFirst = useCards().toReversed()
  const [limit, setLimit] = useState(pageSize)
  const shown = newestFirst.filter((card, index) => index < limit || isLive(card))
  return (
    <section
      aria-label="Transactions"
      className="flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3"
    >
      {shown.length === 0 && (
        <Empty icon={ArrowLeftRight} title="Nothing to sign">
          When the App stages a transaction, it shows here for you to simulate and commit.
        </Empty>
      )}
      {shown.map((card) => (
        <Boundary key={`${info?.id} ${card.key}`}>
          <TransactionCard card={card} />
        </Boundary>
      ))}
      {shown.length < newestFirst.length && (
        <Button onClick={() => setLimit(limit + pageSize)}>Show earlier</Button>
      )}
    </section>
  )
}
