import { clsx } from 'clsx'
import { ShieldCheck, ShieldQuestion } from 'lucide-react'
import { allClearOf } from '#core/review/all-clear.ts'
import type { Review } from '#core/review/review.ts'
import { riskTitles } from '#core/review/risk-lines.ts'
import type { Risk } from '#core/review/risks/find-risks.ts'
import { type Card, isOpen } from '#core/thread/cards.ts'
import { Notice } from '#ui/notice.tsx'
import { Sentence } from './sentence.tsx'

function Sentences({ risks, isBatch }: { risks: Risk[]; isBatch: boolean }) {
  return (
    <ul className={risks.length > 1 ? 'list-disc space-y-1.5 pl-4' : undefined}>
      {risks.map(({ id, step, text }) => (
        <li key={id}>
          {isBatch && step !== undefined && `Step ${step + 1}: `}
          <Sentence text={text} />
        </li>
      ))}
    </ul>
  )
}

const groups = [
  { level: 'serious', tone: 'bad' },
  { level: 'caution', tone: 'warn' },
  { level: 'unchecked', tone: 'neutral' },
] as const

export function RiskList({
  card,
  review,
}: {
  card: Card
  review: Review & { isReading?: boolean }
}) {
  const { risks: all, isReading } = review
  // Once it is on its way, only what the user acknowledged is worth the room.
  const risks = isOpen(card) ? all : all.filter(({ level }) => level === 'serious')
  const allClear = allClearOf(card, review)
  if (allClear) {
    return (
      <p className={clsx('flex gap-1.5', allClear.isWhole ? 'text-good' : 'text-muted')}>
        {allClear.isWhole ? (
          <ShieldCheck className="mt-0.5" />
        ) : (
          <ShieldQuestion className="mt-0.5" />
        )}
        {allClear.text}
      </p>
    )
  }
  return groups.map(({ level, tone }) => {
    const found = risks.filter((risk) => risk.level === level)
    if (found.length === 0 || (level === 'unchecked' && isReading)) return null
    return (
      <Notice
        key={level}
        tone={tone}
        title={
          level === 'serious' && found.length > 1
            ? `${found.length} serious risks`
            : riskTitles[level]
        }
      >
        <Sentences risks={found} isBatch={card.steps.length > 1} />
      </Notice>
    )
  })
}
