import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleQuestionMark,
  CircleX,
  Clock,
  type LucideIcon,
  TriangleAlert,
  Wallet,
} from 'lucide-react'
import type { ComponentProps } from 'react'
import type { CardState } from '#core/transactions/cards.ts'
import { Badge, type Tone } from '#ui/badge.tsx'

const looks: Record<CardState, [Tone, LucideIcon]> = {
  Staged: ['neutral', CircleDashed],
  Ready: ['accent', CircleDot],
  Blocked: ['bad', Ban],
  'In wallet': ['accent', Wallet],
  Pending: ['warn', Clock],
  Unknown: ['warn', CircleQuestionMark],
  Confirmed: ['good', CircleCheck],
  'Partly landed': ['warn', TriangleAlert],
  Reverted: ['bad', CircleX],
  Mismatched: ['bad', TriangleAlert],
  Failed: ['bad', CircleX],
  Rejected: ['neutral', CircleX],
  Cancelled: ['neutral', CircleX],
  Expired: ['neutral', Clock],
  Discarded: ['neutral', CircleX],
}

export function StateBadge({ state, ...rest }: ComponentProps<'span'> & { state: CardState }) {
  const [tone, Icon] = looks[state]
  return (
    <Badge tone={tone} {...rest}>
      <Icon />
      {state}
    </Badge>
  )
}
