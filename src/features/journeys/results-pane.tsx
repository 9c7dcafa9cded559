import { Blocks, Columns2, History, Play, Plug, Square } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { use, useState } from 'react'
import { useStore } from 'zustand'
import type { ListedJourney } from '#state/journeys.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { usePart, usePlayground } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { Button } from '#ui/button.tsx'
import { Empty, Loading } from '#ui/empty.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { HistoryList, whenItRan, whereItRan } from './history-list.tsx'
import { readJourney, unrunnable } from './read-journey.ts'
import { useRunChoices } from './run-choices.ts'
import { RunGrid } from './run-grid.tsx'
import { useRunHistory } from './run-history.ts'
import { RunOptions } from './run-options.tsx'
import { createRunQueue } from './run-queue.ts'
import { RunReport } from './run-report.tsx'
import { useRound } from './use-round.ts'

const tabClass =
  'flex items-center gap-1.5 px-2 font-medium text-muted hover:text-ink data-[state=active]:text-ink data-[state=active]:shadow-[inset_0_-2px_var(--color-accent)]'
const panelClass =
  'flex min-h-0 flex-1 flex-col gap-3 overflow-y-auto p-3 *:shrink-0 data-[state=inactive]:hidden'

interface Props {
  listed: ListedJourney
  onRun(): void
  onCompare(saved: SavedRun): void
  onTrace(saved: SavedRun, turnId: string | undefined): void
}

export function ResultsPane({ listed, onRun, onCompare, onTrace }: Props) {
  const { connections, openDialog } = usePlayground()
  const workspace = use(WorkspaceContext)
  const { appFor, asksForApp, canRun } = useRunChoices()
  const app = appFor(listed)
  const reading = readJourney(listed)
  const { isRunning, waiting, batchAt } = useRound()
  const { activity, stopRuns } = usePart(createRunQueue)
  const { live, error } = useStore(activity)
  const history = useRunHistory()
  const runs = history.filter(({ journeyId }) => journeyId === listed.id)
  // What was picked gives way to the next run, and to the next journey.
  const scope = `${listed.id} ${batchAt}`
  const [picked, pick] = useState<{ scope: string; tab: string; runId?: string }>()
  const { tab = 'result', runId } = picked?.scope === scope ? picked : {}

  const isQueued = waiting.includes(listed.id)
  const lastRound = runs.filter(
    (saved) => saved.batchAt === (isQueued ? batchAt : runs[0]?.batchAt),
  )
  // Of several repeats, the one that failed is the one to look at.
  const telling = lastRound.find(({ run }) => run.verdict === 'failed') ?? lastRound[0]
  const latest = live?.journeyId === listed.id ? live : telling
  const shown = runs.find(({ id }) => id === runId) ?? latest
  const siblings = runs.filter((saved) => saved.batchAt === shown?.batchAt)
  const finished = shown === live ? runs[0] : shown
  const isOutdated = shown && shown.textDigest !== reading.textDigest
  const isOther =
    shown &&
    (isOutdated ||
      shown !== latest ||
      shown.backendUrl !== workspace?.backendUrl ||
      shown.app !== app)

  return (
    <Tabs.Root asChild value={tab} onValueChange={(next) => pick({ scope, tab: next })}>
      <section aria-label="Results" className="flex min-h-0 flex-1 flex-col">
        <h2 className="sr-only">Results</h2>
        <div className="flex h-12 shrink-0 items-center gap-1 border-b pr-3 pl-2">
          <Tabs.List aria-label="Results" className="mr-auto flex h-full gap-1">
            <Tabs.Trigger value="result" className={tabClass}>
              Result
            </Tabs.Trigger>
            <Tabs.Trigger value="history" className={tabClass}>
              History
              {runs.length > 0 && <Badge aria-hidden>{runs.length}</Badge>}
            </Tabs.Trigger>
          </Tabs.List>
          {finished && history.length > 1 && (
            <Button variant="ghost" icon={Columns2} onClick={() => onCompare(finished)}>
              Compare
            </Button>
          )}
          {isRunning ? (
            <Button icon={Square} onClick={stopRuns} className="w-20">
              Stop
            </Button>
          ) : (
            <Button
              variant="primary"
              icon={Play}
              title="Ctrl+Enter or ⌘+Enter"
              aria-keyshortcuts="Control+Enter Meta+Enter"
              disabled={!canRun(listed)}
              onClick={onRun}
              className="w-20"
            >
              Run
            </Button>
          )}
        </div>
        {workspace ? (
          <RunOptions listed={listed} />
        ) : (
          <div className="shrink-0 border-b p-3">
            <Notice
              title="There is no backend to run it on"
              actions={
                <Button icon={Plug} onClick={() => openDialog('connection')}>
                  Choose a backend
                </Button>
              }
            />
          </div>
        )}
        <Tabs.Content value="result" className={panelClass}>
          {error && <ErrorNotice error={error} />}
          {shown && reading.kind !== 'runnable' && (
            <Notice>{unrunnable[reading.kind].reason}</Notice>
          )}
          {isOther && (
            <Notice>
              From {whenItRan(shown)}, against {whereItRan(connections, shown)}.
              {isOutdated && ' The text has changed since.'}
            </Notice>
          )}
          {siblings.length > 1 && (
            <div className="rounded-xl border bg-surface empty:hidden">
              <RunGrid runs={siblings} />
            </div>
          )}
          {shown && (
            <RunReport saved={shown} onTrace={workspace && ((turnId) => onTrace(shown, turnId))} />
          )}
          {!shown && isQueued && <Loading>Waiting to start</Loading>}
          {asksForApp(listed) && (
            <Empty icon={Blocks} title="Which App is this for?">
              It has no x_app, and its name does not tell. Choose one above, and it is written into
              the journey.
            </Empty>
          )}
          {!shown && !isQueued && (canRun(listed) || reading.kind !== 'runnable') && (
            <Empty
              icon={Play}
              title={reading.kind === 'runnable' ? 'Ready to run' : unrunnable[reading.kind].name}
            >
              {reading.kind === 'runnable'
                ? 'It runs as a guest, in a thread of its own, and never opens your wallet. Press Run, or Ctrl+Enter.'
                : unrunnable[reading.kind].reason}
            </Empty>
          )}
        </Tabs.Content>
        <Tabs.Content value="history" className={panelClass}>
          <HistoryList
            runs={runs}
            textDigest={reading.textDigest}
            onOpen={(id) => pick({ scope, tab: 'result', runId: id })}
          />
          {runs.length === 0 && (
            <Empty icon={History} title="No runs yet">
              Runs are kept here, with pass rates, flaky checks and times for each model.
            </Empty>
          )}
        </Tabs.Content>
      </section>
    </Tabs.Root>
  )
}
