import { LoaderCircle } from 'lucide-react'
import { useStore } from 'zustand'
import { isRunningJourneys } from '#state/journeys.ts'
import { route } from '#state/route.ts'
import { RouteLink } from '#state/route-link.tsx'
import { WaitingCount } from './waiting-count.tsx'

const linkClass =
  'flex h-7 flex-1 items-center justify-center gap-1.5 rounded-md px-3 font-medium text-muted hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs sm:min-w-22'

export function ViewLinks() {
  const isJourneys = useStore(route, ({ view }) => view === 'journeys')
  const isRunning = useStore(isRunningJourneys)
  return (
    <nav aria-label="Views" className="flex rounded-lg bg-raised p-0.5 max-sm:mb-2">
      <RouteLink
        to={{ view: undefined }}
        aria-current={isJourneys ? undefined : 'page'}
        className={linkClass}
      >
        Chat
        {isJourneys && <WaitingCount />}
      </RouteLink>
      <RouteLink
        to={{ view: 'journeys' }}
        aria-current={isJourneys ? 'page' : undefined}
        className={linkClass}
      >
        Journeys
        {isRunning && !isJourneys && <LoaderCircle className="size-3.5 animate-spin text-accent" />}
      </RouteLink>
    </nav>
  )
}
