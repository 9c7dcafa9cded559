import { useStore } from 'zustand'
import { plural } from '#core/base/format.ts'
import { groupBy } from '#core/base/group-by.ts'
import { PageLink } from '#state/page-link.tsx'
import { usePlayground } from '#state/use-playground.ts'

/** A thread is listed under its own backend, so this says where the others are, imported ones too. */
export function ThreadsElsewhere({ here }: { here?: string | undefined }) {
  const { storage, connections } = usePlayground()
  const others = [...useStore(storage.threads).values()]
    .filter(({ backendUrl }) => backendUrl !== here)
    .sort((a, b) => b.updatedAt - a.updatedAt)
  if (others.length === 0) return null
  return (
    <nav aria-label="Other backends" className="max-h-28 shrink-0 overflow-y-auto border-t p-2">
      {groupBy(others, ({ backendUrl }) => backendUrl).map(
        ({ 0: latest, length }) =>
          latest && (
            <PageLink
              key={latest.backendUrl}
              to={{ backend: latest.backendUrl, thread: latest.id, app: latest.app }}
              title={latest.backendUrl}
              className="block truncate rounded-lg px-2.5 py-1.5 text-accent hover:bg-raised"
            >
              {plural(length, 'thread')} on {connections.at(latest.backendUrl).name}
            </PageLink>
          ),
      )}
    </nav>
  )
}
