import { useMemo } from 'react'
import { knownChains } from '#core/base/known-chains.ts'
import { recordedSurroundings } from '#core/review/recording/recorded-surroundings.ts'
import { reviewCard } from '#core/review/review.ts'
import { type Card, cardsOf, isOpen } from '#core/thread/cards.ts'
import type { Recording } from '#core/thread/recording/recording.ts'
import { useCardTables, useConversation } from '#state/workspace.ts'
import { CardList } from './card-list.tsx'
import { CardSettingContext } from './card-setting.ts'
import { CardView } from './card-view.tsx'
import { FeeView } from './fee-view.tsx'
import { RiskList } from './risk-list.tsx'

function RecordedCard({ card, recording }: { card: Card; recording: Recording }) {
  const thread = useConversation((state) => state.thread)
  function review(one: Card) {
    const surroundings = recordedSurroundings(recording, thread, one)
    return { ...reviewCard(one, surroundings), chainName: surroundings.chainName }
  }
  const fee = card.fee && { card: card.fee, review: review(card.fee) }
  return (
    <CardView
      card={card}
      review={review(card)}
      footer={
        isOpen(card) && (
          <p className="text-muted">This is a recording, so nothing here can be signed.</p>
        )
      }
    >
      {fee && (
        <FeeView fee={fee.card} review={fee.review}>
          {isOpen(fee.card) && fee.review.risks.some(({ level }) => level === 'serious') && (
            <RiskList {...fee} />
          )}
        </FeeView>
      )}
    </CardView>
  )
}

/** The cards that a replay has reached. They read the recording and nothing else. */
export function RecordedCards({ recording }: { recording: Recording }) {
  const tables = useCardTables()
  const cards = useMemo(() => cardsOf(tables), [tables])
  const isFork = recording.chains.some(({ fork }) => fork)
  const explorersOf = (chainId: number) =>
    isFork ? undefined : knownChains.find(({ id }) => id === chainId)?.blockExplorers
  return (
    <CardSettingContext value={{ isFork, explorersOf }}>
      <CardList
        cards={cards}
        empty={{ title: 'No transaction yet', text: 'When the App prepares one, it shows here.' }}
      >
        {(card) => <RecordedCard card={card} recording={recording} />}
      </CardList>
    </CardSettingContext>
  )
}
