import { isLive } from '#core/thread/cards.ts'
import { useCards } from '#state/use-cards.ts'
import { Badge } from '#ui/badge.tsx'

export function WaitingCount() {
  const count = useCards().filter(isLive).length
  return (
    count > 0 && (
      <Badge tone="accent" aria-hidden>
        {count}
      </Badge>
    )
  )
}
