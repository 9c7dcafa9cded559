import { clsx } from 'clsx'
import { FileUp, FolderOpen, ListChecks, Plus } from 'lucide-react'
import { memo, use, useRef } from 'react'
import { plural } from '#core/base/format.ts'
import { groupByKey } from '#core/base/group-by.ts'
import { isExample, type ListedJourney } from '#state/journeys.ts'
import { usePart } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { Button, IconButton } from '#ui/button.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { filesPicked } from './given-files.ts'
import { createOpener } from './open-files.ts'
import { readJourney, storyOf, unrunnable } from './read-journey.ts'
import { RoundProgress } from './round-progress.tsx'
import { useRunChoices } from './run-choices.ts'
import { useRunHistory } from './run-history.ts'
import { type Status, StatusIcon, statusOf } from './status.tsx'
import { useRound } from './use-round.ts'

/** Each journey's status. A verdict counts only for this very text, backend and App. */
function useStatuses() {
  const backendUrl = use(WorkspaceContext)?.backendUrl
  const { waiting } = useRound()
  const queued = new Set(waiting)
  const here = useRunHistory().filter((saved) => saved.backendUrl === backendUrl)
  const byJourney = groupByKey(here, ({ journeyId }) => journeyId)

  return (listed: ListedJourney, app: string | undefined): Status | undefined => {
    if (queued.has(listed.id)) return waiting[0] === listed.id ? 'running' : 'pending'
    const { textDigest } = readJourney(listed)
    const runs = (byJourney.get(listed.id) ?? []).filter(
      (saved) => saved.textDigest === textDigest && saved.app === app,
    )
    const statuses = runs.filter(({ batchAt }) => batchAt === runs[0]?.batchAt).map(statusOf)
    // One failed repeat fails the round.
    return (['failed', 'error', 'unjudged', 'stopped', 'passed'] as const).find((status) =>
      statuses.includes(status),
    )
  }
}

interface RowProps {
  listed: ListedJourney
  app: string | undefined
  asksForApp: boolean
  status: Status | undefined
  isOpen: boolean
  onOpen(id: string): void
}

/** It reads no store, so that a finished run renders two rows and not the whole list. */
const Row = memo(({ listed, app, asksForApp, status, isOpen, onOpen }: RowProps) => {
  const reading = readJourney(listed)
  const story = storyOf(reading) || listed.name
  const facts = new Set([
    story,
    app,
    // Its name tells apart two journeys with one story, unless Aomi gave it.
    listed.name.replace(/(^|\/)test$/, ''),
    reading.kind === 'runnable'
      ? plural(reading.journey.turns.length, 'turn')
      : unrunnable[reading.kind].name,
  ])
  return (
    <li>
      <button
        type="button"
        aria-current={isOpen || undefined}
        onClick={() => onOpen(listed.id)}
        className={clsx(
          'flex w-full items-center gap-2 rounded-lg px-2.5 py-1.5 text-left hover:bg-raised',
          isOpen && 'bg-raised',
        )}
      >
        <span className="min-w-0 flex-1">
          <span className="wrap-anywhere line-clamp-2" title={story}>
            {story}
          </span>
          <span className="block truncate text-muted text-xs">
            {asksForApp && <span className="text-warn">Choose an App · </span>}
            {[...facts].slice(1).filter(Boolean).join(' · ')}
          </span>
        </span>
        {status && <StatusIcon status={status} />}
      </button>
    </li>
  )
})

function Picker({ isFolder }: { isFolder?: boolean }) {
  const { openFiles } = usePart(createOpener)
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <IconButton
        label={isFolder ? 'Open a folder' : 'Open files'}
        icon={isFolder ? FolderOpen : FileUp}
        onClick={() => input.current?.click()}
      />
      <input
        ref={input}
        type="file"
        {...(isFolder ? { webkitdirectory: '' } : { accept: '.json,.jsonc', multiple: true })}
        hidden
        onChange={({ target }) => {
          if (target.files?.length) void openFiles(filesPicked(target.files))
          // The same file may be picked again once it is fixed.
          target.value = ''
        }}
      />
    </>
  )
}

interface Props {
  journeys: ListedJourney[]
  /** What Run all runs. */
  inFocus: ListedJourney[]
  openId: string | undefined
  onOpen(id: string): void
}

export function JourneyList({ journeys, inFocus, openId, onOpen }: Props) {
  const workspace = use(WorkspaceContext)
  const { runAll, appFor, asksForApp } = useRunChoices()
  const statusFor = useStatuses()
  const { isRunning } = useRound()
  const { newJourney } = usePart(createOpener)
  const rows = (shown: ListedJourney[]) => (
    <ul className="px-2 pb-2">
      {shown.map((listed) => (
        <Row
          key={listed.id}
          listed={listed}
          isOpen={listed.id === openId}
          app={appFor(listed)}
          asksForApp={asksForApp(listed)}
          status={statusFor(listed, appFor(listed))}
          onOpen={onOpen}
        />
      ))}
    </ul>
  )
  const own = journeys.filter(({ isShipped }) => !isShipped)
  const inCrates = journeys.filter(({ inCrate }) => inCrate)
  const shipped = journeys.filter(isExample)
  const areFolded = inFocus.length < journeys.length

  return (
    <nav aria-label="Journeys" className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center border-b px-2">
        <Button
          icon={ListChecks}
          disabled={
            isRunning ||
            !workspace ||
            !inFocus.some((listed) => readJourney(listed).kind === 'runnable')
          }
          onClick={() => runAll(inFocus)}
          className="mr-auto"
        >
          Run all
        </Button>
        <Picker />
        <Picker isFolder />
        <IconButton label="New journey" icon={Plus} onClick={() => newJourney(workspace?.app)} />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto">
        {inCrates.length > 0 && (
          <>
            <h2 className="eyebrow px-4.5 pt-3 pb-1">In your App's folder</h2>
            {rows(inCrates)}
          </>
        )}
        <h2 className="eyebrow px-4.5 pt-3 pb-1">Your journeys</h2>
        {own.length > 0 ? (
          rows(own)
        ) : (
          <p className="px-4.5 pt-1 pb-3 text-muted">
            Save a chat as a journey, or drop a test.json or its folder here.
          </p>
        )}
        {areFolded && (
          <div className="[&_summary]:px-3.5">
            <Disclosure
              summary={`Sandbox examples (${shipped.length})`}
              initiallyOpen={shipped.some(({ id }) => id === openId)}
            >
              {rows(shipped)}
            </Disclosure>
          </div>
        )}
        {!areFolded && shipped.length > 0 && (
          <>
            <h2 className="eyebrow px-4.5 pt-2 pb-1">Sandbox examples</h2>
            {rows(shipped)}
          </>
        )}
      </div>
      <RoundProgress />
    </nav>
  )
}
