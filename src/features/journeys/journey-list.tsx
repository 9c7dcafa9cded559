import { clsx } from 'clsx'
import { FolderOpen, ListChecks, Plus } from 'lucide-react'
import { useRef } from 'react'
import { useStore } from 'zustand'
import { plural } from '#core/format.ts'
import type { ListedJourney } from '#state/journeys.ts'
import { usePart, usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button, IconButton } from '#ui/button.tsx'
import { BatchProgress } from './batch-progress.tsx'
import { createOpener } from './open-files.ts'
import { readJourney, unrunnable } from './read-journey.ts'
import { useRunChoices } from './run-choices.ts'
import { useRunHistory } from './run-history.ts'
import { createRunQueue } from './run-queue.ts'
import { type Status, StatusIcon, statusOf } from './status.tsx'

/** A verdict counts only for this very text, backend and App. One failed repeat fails the batch. */
function useStatus(listed: ListedJourney, app: string): Status | undefined {
  const { backendUrl } = useWorkspace()
  const place = useStore(usePart(createRunQueue).batch, ({ waiting }) =>
    waiting.findIndex(({ journeyId }) => journeyId === listed.id),
  )
  const { textDigest } = readJourney(listed)
  const runs = useRunHistory().filter(
    (saved) =>
      saved.journeyId === listed.id &&
      saved.textDigest === textDigest &&
      saved.backendUrl === backendUrl &&
      saved.app === app,
  )
  if (place >= 0) return place === 0 ? 'running' : 'pending'
  const statuses = runs.filter(({ batchAt }) => batchAt === runs[0]?.batchAt).map(statusOf)
  return (['failed', 'error', 'unjudged', 'stopped', 'passed'] as const).find((status) =>
    statuses.includes(status),
  )
}

function Row({
  listed,
  isOpen,
  onOpen,
}: {
  listed: ListedJourney
  isOpen: boolean
  onOpen(): void
}) {
  const reading = readJourney(listed)
  const app = useRunChoices().appFor(listed)
  const status = useStatus(listed, app)
  return (
    <li>
      <button
        type="button"
        aria-current={isOpen || undefined}
        onClick={onOpen}
        className={clsx(
          'flex w-full items-center gap-2 rounded-lg px-2.5 py-1.5 text-left hover:bg-raised',
          isOpen && 'bg-raised',
        )}
      >
        <span className="min-w-0 flex-1">
          <span className="block truncate">{listed.name}</span>
          <span className="block truncate text-muted text-xs">
            {reading.kind === 'runnable'
              ? `${app === listed.name ? '' : `${app} · `}${plural(reading.journey.turns.length, 'turn')}`
              : unrunnable[reading.kind].name}
          </span>
        </span>
        {status && <StatusIcon status={status} />}
      </button>
    </li>
  )
}

interface Props {
  journeys: ListedJourney[]
  openId: string | undefined
  onOpen(id: string): void
}

export function JourneyList({ journeys, openId, onOpen }: Props) {
  const { app } = useWorkspace()
  const { run } = useRunChoices()
  const isRunning = useStore(usePlayground().journeys.isRunning)
  const { newJourney, openFiles } = usePart(createOpener)
  const picker = useRef<HTMLInputElement>(null)
  const rows = (shown: ListedJourney[]) => (
    <ul className="px-2 pb-2">
      {shown.map((listed) => (
        <Row
          key={listed.id}
          listed={listed}
          isOpen={listed.id === openId}
          onOpen={() => onOpen(listed.id)}
        />
      ))}
    </ul>
  )
  const own = journeys.filter(({ isShipped }) => !isShipped)
  const shipped = journeys.filter(({ isShipped }) => isShipped)

  return (
    <nav aria-label="Journeys" className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center border-b px-2">
        <Button
          icon={ListChecks}
          disabled={
            isRunning || !journeys.some((listed) => readJourney(listed).kind === 'runnable')
          }
          onClick={() => run(journeys)}
          className="mr-auto"
        >
          Run all
        </Button>
        <IconButton label="Open files" icon={FolderOpen} onClick={() => picker.current?.click()} />
        <IconButton label="New journey" icon={Plus} onClick={() => newJourney(app)} />
        <input
          ref={picker}
          type="file"
          accept=".json,.jsonc"
          multiple
          hidden
          onChange={({ target }) => {
            void openFiles([...(target.files ?? [])])
            // The same file may be picked again once it is fixed.
            target.value = ''
          }}
        />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        <h2 className="eyebrow px-4.5 pt-3 pb-1">Your journeys</h2>
        {own.length > 0 ? (
          rows(own)
        ) : (
          <p className="px-4.5 pt-1 pb-3 text-muted">
            Save a chat as a journey, or drop or paste a test.json here.
          </p>
        )}
        {shipped.length > 0 && (
          <>
            <h2 className="eyebrow px-4.5 pt-2 pb-1">Sandbox examples</h2>
            {rows(shipped)}
          </>
        )}
      </div>
      <BatchProgress />
    </nav>
  )
}
