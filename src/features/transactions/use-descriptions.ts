import { useEffect, useEffectEvent, useState } from 'react'
import { canLookUp } from '#core/evm/descriptors/look-up.ts'
import { subjectKey, undescribed } from '#core/evm/descriptors/subject.ts'
import type { CardChecker } from '#core/review/card-checker.ts'
import type { DecodedCard } from '#core/review/review.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { usePlayground } from '#state/use-playground.ts'

/** Looks up what no decoder reads on a card that is still to be decided. True until it has an answer. */
export function useDescriptions(
  card: Card,
  { steps }: DecodedCard,
  checker: () => CardChecker | undefined,
): boolean {
  const sources = usePlayground().descriptors.sources()
  const subjects = isOpen(card) ? undescribed(steps) : []
  const keys = subjects.filter((subject) => canLookUp(subject, sources)).map(subjectKey)
  const wanted = keys.length > 0 ? [sources.registry, ...keys].join() : ''
  const [answered, setAnswered] = useState('')
  const learn = useEffectEvent(async () => checker()?.learnDescriptions(card))
  useEffect(() => {
    let isCurrent = true
    if (wanted) void learn().finally(() => isCurrent && setAnswered(wanted))
    return () => {
      isCurrent = false
    }
  }, [wanted])
  return wanted !== '' && wanted !== answered
}
