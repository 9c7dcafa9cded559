import { useQuery } from '@tanstack/react-query'
import { useConnection } from 'wagmi'
import { useStore } from 'zustand'
import type { Recording } from '#core/recording/recording.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import { CardChecker } from '#core/transactions/card-checker.ts'
import { type Card, isOpen } from '#core/transactions/cards.ts'
import { reviewCard, type Surroundings } from '#core/transactions/review.ts'
import { chainAt, chainName, chainNameAt } from '#state/chains.ts'
import { isFork, type Place } from '#state/fork.ts'
import { canRead, rpcClient } from '#state/rpc.ts'
import { settings } from '#state/settings.ts'
import { unresolvedSends } from '#state/unresolved-sends.ts'
import { walletState } from '#state/wallet/wagmi.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { useNow } from '#ui/use-now.ts'
import { useCardPlace } from './use-card-place.ts'

function surroundingsOf(
  place: Place,
  conversation: Conversation | undefined,
  { chainId = 0 }: Card,
): Surroundings {
  return {
    facts: conversation?.state.thread.facts.get(`${chainId}`) ?? {},
    abis: settings.getState().abis[chainId] ?? {},
    wallet: walletState(place),
    unresolved: Object.values(unresolvedSends.getState())
      .flat()
      .filter(({ isOnFork }) => isOnFork === isFork(place)),
    nativeSymbol: chainAt(place, chainId)?.nativeCurrency.symbol,
    chainName: (id) => (id === chainId ? chainNameAt(place, id) : chainName(id)),
    now: Date.now(),
  }
}

/** A recorded card is judged as things stood then, whatever this browser's clock and wallet say. */
function asRecorded(
  { chains, recordedAt }: Recording,
  { chainId, from, simulation }: Card,
): Partial<Surroundings> {
  const recorded = (id: number | undefined) => chains.find((chain) => chain.id === id)
  return {
    now: simulation?.at ?? recordedAt,
    wallet: from && chainId ? { address: from, chainId } : undefined,
    unresolved: [],
    nativeSymbol: recorded(chainId)?.symbol,
    chainName: (id) => recorded(id)?.name ?? chainName(id),
  }
}

export function checkerFor(place: Place, conversation: Conversation, card: Card): CardChecker {
  return new CardChecker({
    conversation,
    client: (chainId) => rpcClient(place, chainId),
    surroundings: () => surroundingsOf(place, conversation, card),
  })
}

/** What a card's bytes do and what is risky about them, kept up to date. */
export function useReview(card: Card) {
  const { conversation, info, recording } = useWorkspace()
  const place = useCardPlace()
  // The surroundings are read from these stores, so a change in any of them reviews the card again.
  useConversation(({ thread }) => thread.facts)
  useConnection()
  useStore(settings)
  useStore(unresolvedSends)
  useNow(15_000)

  const surroundings = {
    ...surroundingsOf(place, conversation, card),
    ...(recording && asRecorded(recording, card)),
  }
  const review = reviewCard(card, surroundings)
  const isReadable = !recording && card.chainId !== undefined && canRead(place, card.chainId)
  const isNew = review.addresses.some((address) => !review.words.facts[address])
  const reading = useQuery({
    queryKey: ['facts', info?.id, card.chainId, review.addresses],
    async queryFn() {
      if (conversation) await checkerFor(place, conversation, card).learnFacts(card)
      return null
    },
    enabled: isReadable && isNew && isOpen(card),
  })
  return { ...review, chainName: surroundings.chainName, isReadable, isReading: reading.isFetching }
}

export type CardReview = ReturnType<typeof useReview>
