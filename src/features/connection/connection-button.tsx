import { useQuery } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { ChevronDown } from 'lucide-react'
import { mayBeBlocked } from '#core/backend/diagnose/name-browser-blocks.ts'
import type { Connection } from '#state/connections/connection.ts'
import { useConnected, usePlayground, useTarget } from '#state/use-playground.ts'
import { useConversation } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'

const dots = {
  Connected: 'bg-good',
  Polling: 'bg-good',
  Connecting: 'animate-pulse bg-warn',
  Reconnecting: 'animate-pulse bg-warn',
  'Chain down': 'bg-bad',
  Offline: 'bg-bad',
  'Cannot connect': 'bg-bad',
  'Not connected': 'bg-muted',
}

function useStatus(connection: Connection, isChosen: boolean): keyof typeof dots {
  const apps = useQuery({ ...connection.appsQuery, enabled: isChosen })
  const isDown = useConnected(connection.isDown)
  const chain = useQuery({ ...connection.chainQuery, enabled: !!connection.sandbox && !isDown })
  const link = useConversation((state) => state.link.state)
  if (!isChosen) return 'Not connected'
  if (link === 'reconnecting') return 'Reconnecting'
  if (isDown) return mayBeBlocked(connection.url, location.origin) ? 'Cannot connect' : 'Offline'
  if (chain.data === 'down') return 'Chain down'
  if (link === 'polling') return 'Polling'
  if (link === 'live' || link === 'shared' || apps.isSuccess) return 'Connected'
  return apps.errorUpdateCount > 0 ? 'Cannot connect' : 'Connecting'
}

export function ConnectionButton() {
  const { openDialog, connections } = usePlayground()
  const target = useTarget()
  const url = target.kind === 'trusted' ? target.url : ''
  const connection = connections.at(url)
  const status = useStatus(connection, !!url)
  const name = connection.name || 'No backend'
  const isWell = status === 'Connected' || status === 'Polling'
  return (
    <Button
      aria-label={`Connection: ${name}, ${status}`}
      onClick={() => openDialog('connection')}
      className="min-w-0 shrink! px-2.5!"
    >
      <span className={clsx('size-2 shrink-0 rounded-full', dots[status])} />
      {/* A phone has room for one of the two. */}
      <span className={clsx('truncate', !isWell && 'max-sm:hidden')}>{name}</span>
      <span className={clsx('font-normal text-muted', isWell && 'max-sm:hidden')}>{status}</span>
      <ChevronDown className="size-3.5 text-muted max-sm:hidden" />
    </Button>
  )
}
