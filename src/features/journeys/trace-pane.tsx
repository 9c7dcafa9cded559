import { X } from 'lucide-react'
import type { ComponentType } from 'react'
import { useStore } from 'zustand'
import type { SavedRun } from '#state/storage/database.ts'
import { usePart } from '#state/use-playground.ts'
import { Boundary } from '#ui/boundary.tsx'
import { IconButton } from '#ui/button.tsx'
import { whenItRan } from './history-list.tsx'
import { useRunHistory } from './run-history.ts'
import { createRunQueue } from './run-queue.ts'

interface Props {
  traced: SavedRun
  Trace: ComponentType<{ saved: SavedRun }>
  onClose(): void
}

export function TracePane({ traced, Trace, onClose }: Props) {
  const live = useStore(usePart(createRunQueue).activity, (state) =>
    state.live?.id === traced.id ? state.live : undefined,
  )
  const finished = useRunHistory().find(({ id }) => id === traced.id)
  return (
    <section aria-label="Trace of the run" className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-2 border-b pr-2 pl-4">
        <h2 className="font-semibold text-base">Trace</h2>
        <span className="flex-1 truncate text-muted tabular-nums">{whenItRan(traced)}</span>
        <IconButton label="Close the trace" icon={X} onClick={onClose} />
      </div>
      <Boundary resetOn={traced.id}>
        <Trace key={traced.id} saved={finished ?? live ?? traced} />
      </Boundary>
    </section>
  )
}
