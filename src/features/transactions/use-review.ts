import { useQuery } from '@tanstack/react-query'
import { useEffect, useEffectEvent, useState } from 'react'
import { useConnection } from 'wagmi'
import { useStore } from 'zustand'
import { landedPayloads } from '#core/commit/commit-record.ts'
import { acquaintancesOf, typedIn } from '#core/review/acquaintances.ts'
import { CardChecker } from '#core/review/card-checker.ts'
import { reviewCard, type Surroundings } from '#core/review/review.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import { emptyThread } from '#core/thread/thread.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import type { Place } from '#state/wallet/chains.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { useNow } from '#ui/use-now.ts'
import { useCardPlace } from './use-card-place.ts'
import { useDescriptions } from './use-descriptions.ts'

function surroundingsOf(
  { settings, storage, chains, rpcs, wallet, commits }: Playground,
  place: Place & { sessionId?: string | undefined },
  conversation: Conversation | undefined,
  card: Card,
): Surroundings {
  const { chainId = 0 } = card
  const thread = conversation?.state.thread ?? emptyThread
  const records = [...storage.journal.getState().values()].filter(
    ({ origin }) => !!origin.fork === chains.isFork(place),
  )
  return {
    facts: conversation?.state.thread.facts.get(`${chainId}`) ?? {},
    descriptions: conversation?.state.thread.descriptions,
    abis: settings.getState().abis[chainId] ?? {},
    wallet: wallet.stateAt(place),
    unresolved: commits.earlierCalls(place, thread, card),
    acquaintances: acquaintancesOf(thread, landedPayloads(records)),
    nativeSymbol: chains.at(place, chainId)?.nativeCurrency.symbol,
    chainName: (id) => (id === chainId ? chains.nameAt(place, id) : chains.nameOf(id)),
    now: Date.now(),
    chainNow: rpcs.forkNow(place, chainId),
  }
}

export function checkerFor(
  playground: Playground,
  place: Place & { sessionId?: string | undefined },
  conversation: Conversation,
  card: Card,
): CardChecker {
  return new CardChecker({
    conversation,
    client: (chainId) => playground.rpcs.client(place, chainId),
    spareClient: (chainId) => playground.rpcs.spareClient(place, chainId),
    async readClock(chainId) {
      if (playground.chains.isFork(place))
        await playground.queryClient.prefetchQuery(playground.rpcs.clockQuery(place, chainId))
    },
    descriptors: playground.descriptors.sources,
    surroundings: () => surroundingsOf(playground, place, conversation, card),
  })
}

/** What a card's bytes do and what is risky about them, kept up to date. */
export function useReview(card: Card) {
  const { conversation, info } = useWorkspace()
  const playground = usePlayground()
  const place = { ...useCardPlace(), sessionId: info?.sessionId }
  // The surroundings are read from these stores, so a change in any of them reviews the card again.
  useConversation(({ thread }) => thread.facts)
  useConversation(({ thread }) => thread.descriptions)
  useConversation(({ thread }) => typedIn(thread).length)
  useConnection()
  useStore(playground.settings)
  useStore(playground.storage.journal)
  useStore(playground.commits.instances)
  useNow(15_000)
  const isReadable = card.chainId !== undefined && playground.rpcs.canRead(place, card.chainId)
  useQuery({
    ...playground.rpcs.clockQuery(place, card.chainId ?? 0),
    enabled: isReadable && playground.chains.isFork(place),
    notifyOnChangeProps: ['data'],
  })

  const surroundings = surroundingsOf(playground, place, conversation, card)
  const review = reviewCard(card, surroundings)
  const isNew = review.addresses.some((address) => !review.words.facts[address])
  const wanted =
    isReadable && isNew && (isOpen(card) || card.outcome) ? review.addresses.join() : ''
  const [read, setRead] = useState('')
  const learn = useEffectEvent(async () => {
    if (conversation) await checkerFor(playground, place, conversation, card).learnFacts(card)
  })
  useEffect(() => {
    let isCurrent = true
    if (wanted) void learn().finally(() => isCurrent && setRead(wanted))
    return () => {
      isCurrent = false
    }
  }, [wanted])
  const lookAtChain = useEffectEvent(() => playground.commits.lookAtChain(place, card.chainId ?? 0))
  const isUndecided = isOpen(card)
  useEffect(() => {
    if (isUndecided) void lookAtChain()
  }, [isUndecided])
  const isDescribing = useDescriptions(
    card,
    review,
    () => conversation && checkerFor(playground, place, conversation, card),
  )
  const isReading = isDescribing || (wanted !== '' && wanted !== read)
  return { ...review, chainName: surroundings.chainName, isReadable, isReading }
}

export type CardReview = ReturnType<typeof useReview>
