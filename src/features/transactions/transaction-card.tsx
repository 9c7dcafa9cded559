import { useRef } from 'react'
import { useStore } from 'zustand'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import { CardActions } from './card-actions.tsx'
import { CardSettingContext } from './card-setting.ts'
import { CardView } from './card-view.tsx'
import { FeeStep } from './fee-step.tsx'
import { PasteLink } from './paste-link.tsx'
import { RpcOffer } from './rpc-offer.tsx'
import { TokenNotice } from './token-notice.tsx'
import { useCardPlace } from './use-card-place.ts'
import { useReview } from './use-review.ts'

/** A card of a live thread, with what simulates and signs it. */
export default function TransactionCard({ card }: { card: Card }) {
  const { chains, wallet } = usePlayground()
  const prompts = useStore(wallet.networkPrompts)
  const place = useCardPlace()
  const review = useReview(card)
  const isWhole = review.intents.every((intents) => intents.length > 0)
  const explorersOf = (chainId: number) => chains.at(place, chainId)?.blockExplorers

  // Whoever has read down to a step's bytes should have the amounts before them as the wallet asks.
  const article = useRef<HTMLElement>(null)
  const showTop = () => article.current?.scrollIntoView({ block: 'start' })
  return (
    <CardSettingContext value={{ isFork: place.fork, prompts, explorersOf, PasteLink }}>
      <CardView
        ref={article}
        card={card}
        review={review}
        footer={<CardActions card={card} review={review} onCommit={showTop} />}
      >
        {(isOpen(card) || card.outcome?.notice === 'impossible') && <TokenNotice />}
        {card.fee && <FeeStep fee={card.fee} />}
        {isOpen(card) && isWhole && <RpcOffer card={card} />}
      </CardView>
    </CardSettingContext>
  )
}
