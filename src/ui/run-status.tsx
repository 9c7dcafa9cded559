import { CircleCheck, CircleX, LoaderCircle } from 'lucide-react'

const looks = {
  running: { Icon: LoaderCircle, className: 'animate-spin text-accent' },
  done: { Icon: CircleCheck, className: 'text-good' },
  failed: { Icon: CircleX, className: 'text-bad' },
}

/** The state of a tool call or a sub-agent. */
export function RunStatus({ status }: { status: keyof typeof looks }) {
  const { Icon, className } = looks[status]
  return <Icon role="img" aria-label={status} className={`size-3.5 ${className}`} />
}
