import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleQuestionMark,
  CircleX,
  Clock,
  Lock,
  type LucideIcon,
  TriangleAlert,
  Wallet,
} from 'lucide-react'
import type { ComponentProps } from 'react'
import type { CardState } from '#core/thread/cards.ts'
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
  'Not accepted': ['bad', CircleX],
  Failed: ['bad', CircleX],
  Rejected: ['neutral', CircleX],
  Cancelled: ['neutral', CircleX],
  Expired: ['neutral', Clock],
  Discarded: ['neutral', CircleX],
}

interface Props extends ComponentProps<'span'> {
  state: CardState
  /** It is Blocked only in that it cannot be signed here, which says nothing against it. */
  isLocked?: boolean
}

export function StateBadge({ state, isLocked, ...rest }: Props) {
  const [tone, Icon] = isLocked ? (['neutral', Lock] as const) : looks[state]
  return (
    <Badge tone={tone} {...rest}>
      <Icon />
      {state}
    </Badge>
  )
}
