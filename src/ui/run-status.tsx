import { CircleCheck, CircleSlash, CircleX, LoaderCircle } from 'lucide-react'
import type { Turn } from '#core/thread/thread.ts'

const looks = {
  running: { Icon: LoaderCircle, className: 'animate-spin text-accent' },
  done: { Icon: CircleCheck, className: 'text-good' },
  failed: { Icon: CircleX, className: 'text-bad' },
  unfinished: { Icon: CircleSlash, className: 'text-muted' },
}

interface Props {
  status: 'running' | 'done' | 'failed'
  turnState: Turn['state']
}

/** The state of a tool call or a sub-agent. A turn that is cut short never says how they ended. */
export function RunStatus({ status, turnState }: Props) {
  const isCutShort = turnState === 'interrupted' || turnState === 'failed'
  const shown = status === 'running' && isCutShort ? 'unfinished' : status
  const { Icon, className } = looks[shown]
  return <Icon role="img" aria-label={shown} className={`size-3.5 ${className}`} />
}
