import { ShieldCheck } from 'lucide-react'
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
  review: { risks: all, isReading },
}: {
  card: Card
  review: Review & { isReading?: boolean }
}) {
  // Once it is on its way, only what the user acknowledged is worth the room.
  const risks = isOpen(card) ? all : all.filter(({ level }) => level === 'serious')
  if (risks.length === 0) {
    return (
      isOpen(card) &&
      card.simulation &&
      card.state !== 'Blocked' && (
        <p className="flex items-center gap-1.5 text-good">
          <ShieldCheck /> Our checks found no risk
          {card.simulation.chain.approximate && ', as far as an approximate simulation sees'}
        </p>
      )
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
