import { useQuery } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { ChevronDown } from 'lucide-react'
import { appsQuery } from '#state/connection.ts'
import { openDialog } from '#state/layout.ts'
import { useTarget } from '#state/target.ts'
import { useConversation } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { backendName } from './backend-name.ts'

const dots = {
  Connected: 'bg-good',
  Polling: 'bg-good',
  Connecting: 'animate-pulse bg-warn',
  Reconnecting: 'animate-pulse bg-warn',
  Offline: 'bg-bad',
  'Not connected': 'bg-muted',
}

function useStatus(url: string | undefined): keyof typeof dots {
  const apps = useQuery({ ...appsQuery(url ?? ''), enabled: url !== undefined })
  const link = useConversation((state) => state.link.state)
  if (!url) return 'Not connected'
  if (link === 'reconnecting') return 'Reconnecting'
  if (link === 'polling') return 'Polling'
  if (link === 'live' || link === 'shared' || apps.isSuccess) return 'Connected'
  return apps.errorUpdateCount > 0 ? 'Offline' : 'Connecting'
}

export function ConnectionButton() {
  const target = useTarget()
  const url = target.kind === 'trusted' ? target.url : undefined
  const status = useStatus(url)
  const name = url ? backendName(url) : 'No backend'
  return (
    <Button
      aria-label={`Connection: ${name}, ${status}`}
      onClick={() => openDialog('connection')}
      className="min-w-0 shrink! px-2.5!"
    >
      <span className={clsx('size-2 shrink-0 rounded-full', dots[status])} />
      <span className="truncate">{name}</span>
      <span className={clsx('font-normal text-muted', status === 'Connected' && 'max-sm:hidden')}>
        {status}
      </span>
      <ChevronDown className="size-3.5 text-muted max-sm:hidden" />
    </Button>
  )
}
