import { LoaderCircle } from 'lucide-react'
import { useStore } from 'zustand'
import { PageLink } from '#state/page-link.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { WaitingCount } from './waiting-count.tsx'

const linkClass =
  'flex h-7 flex-1 items-center justify-center gap-1.5 rounded-md px-3 font-medium text-muted hover:text-ink aria-[current]:bg-surface aria-[current]:text-ink aria-[current]:shadow-xs sm:min-w-22'

export function ViewLinks() {
  const { urlState, journeys } = usePlayground()
  const open = useStore(urlState, ({ view }) =>
    view === 'journeys' || view === 'demos' ? view : undefined,
  )
  const isRunning = useStore(journeys.isRunning)
  const link = (view: typeof open) =>
    ({
      to: { view },
      'aria-current': view === open ? 'page' : undefined,
      className: linkClass,
    }) as const
  return (
    <nav aria-label="Views" className="flex rounded-lg bg-raised p-0.5 max-sm:mb-2">
      <PageLink {...link(undefined)}>
        Chat
        {open && <WaitingCount />}
      </PageLink>
      <PageLink {...link('journeys')}>
        Journeys
        {isRunning && open !== 'journeys' && (
          <LoaderCircle className="size-3.5 animate-spin text-accent" />
        )}
      </PageLink>
      <PageLink {...link('demos')}>Demos</PageLink>
    </nav>
  )
}
