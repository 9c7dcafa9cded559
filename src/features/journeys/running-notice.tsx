import { useStore } from 'zustand'
import { isRunningJourneys } from '#state/journeys.ts'
import { RouteLink } from '#state/route-link.tsx'
import { Notice } from '#ui/notice.tsx'

export function RunningNotice() {
  return (
    useStore(isRunningJourneys) && (
      <Notice tone="accent" title="Journeys are running.">
        The chat catches up when they end.{' '}
        <RouteLink to={{ view: 'journeys' }} className="link">
          See the run
        </RouteLink>
      </Notice>
    )
  )
}
