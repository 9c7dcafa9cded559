import { clsx } from 'clsx'
import { FileJson, FileUp, ListChecks, Plus, Route } from 'lucide-react'
import { type ComponentType, use, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import { useJourneys } from '#state/journeys.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { usePart, usePlayground } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { Button } from '#ui/button.tsx'
import { Empty, Loading } from '#ui/empty.tsx'
import { PaneTabs, paneClass } from '#ui/pane-tabs.tsx'
import { ComparePane } from './compare-pane.tsx'
import { EditorPane } from './editor-pane.tsx'
import { JourneyList } from './journey-list.tsx'
import { createOpener } from './open-files.ts'
import { ResultsPane } from './results-pane.tsx'
import { useRunChoices } from './run-choices.ts'
import { TracePane } from './trace-pane.tsx'
import { useViewInput } from './use-view-input.ts'
import { ViewNotices } from './view-notices.tsx'

const panes = [
  { pane: 'list', name: 'Journeys', Icon: Route },
  { pane: 'edit', name: 'Editor', Icon: FileJson },
  { pane: 'results', name: 'Results', Icon: ListChecks },
] as const

export function JourneysView({ Trace }: { Trace: ComponentType<{ saved: SavedRun }> }) {
  const { layout } = usePlayground()
  const { connection, app } = use(WorkspaceContext) ?? {}
  const { newJourney } = usePart(createOpener)
  const opened = usePlayground().journeys.openId
  const { journeys, inFocus, isLoading, error } = useJourneys(connection)
  const { run, replayFor } = useRunChoices()
  const openId = useStore(opened)
  const [pane, setPane] = useState<(typeof panes)[number]['pane']>(openId ? 'edit' : 'list')
  const [traced, setTraced] = useState<SavedRun>()
  const [compared, setCompared] = useState<SavedRun>()
  const listed =
    journeys.find(({ id }) => id === openId) ??
    inFocus.find((one) => one.inCrate && replayFor(one)) ??
    inFocus[0]

  function show(next: typeof pane) {
    setTraced(undefined)
    setCompared(undefined)
    setPane(next)
  }
  const showEditor = () => show('edit')
  const showResults = () => show('results')
  function runOpen() {
    if (listed) run(listed)
    showResults()
  }
  const isFileOver = useViewInput(runOpen)
  // biome-ignore lint/correctness/useExhaustiveDependencies: it only sets state
  useEffect(() => opened.subscribe(showEditor), [])

  if (isLoading) return <Loading>Loading</Loading>
  return (
    <>
      <main className="relative flex min-h-0 flex-1 flex-col">
        <ViewNotices error={error} />
        <div className="grid min-h-0 flex-1 grid-cols-1 lg:grid-cols-[15.5rem_1fr_clamp(24rem,38vw,44rem)]">
          <div className={paneClass(pane === 'list', 'lg:border-r')}>
            <JourneyList
              journeys={journeys}
              inFocus={inFocus}
              openId={listed?.id}
              onOpen={(id) => {
                opened.setState(id, true)
                showEditor()
              }}
            />
          </div>
          {compared && (
            <div className={paneClass(pane === 'results', 'lg:col-span-2')}>
              <Boundary>
                <ComparePane opened={compared} onClose={showResults} />
              </Boundary>
            </div>
          )}
          {listed ? (
            <div className={compared ? 'hidden' : 'contents'}>
              <div className={paneClass(pane === 'edit', 'bg-surface')}>
                {traced && <TracePane traced={traced} Trace={Trace} onClose={showResults} />}
                <div className={clsx('min-h-0 flex-1 flex-col', traced ? 'hidden' : 'flex')}>
                  <EditorPane listed={listed} />
                </div>
              </div>
              <div className={paneClass(pane === 'results', 'lg:border-l')}>
                <Boundary resetOn={listed.id}>
                  <ResultsPane
                    listed={listed}
                    onRun={runOpen}
                    onCompare={(saved) => {
                      showResults()
                      setCompared(saved)
                    }}
                    onTrace={(saved, turnId) => {
                      layout.setState({ traced: turnId ? { turnId } : undefined })
                      setTraced(saved)
                      setPane('edit')
                    }}
                  />
                </Boundary>
              </div>
            </div>
          ) : (
            <div
              className={clsx('flex bg-surface lg:col-span-2', pane === 'list' && 'max-lg:hidden')}
            >
              <Empty
                icon={Route}
                title="No journeys yet"
                actions={
                  <Button variant="primary" icon={Plus} onClick={() => newJourney(app)}>
                    Write one
                  </Button>
                }
              >
                A journey is a conversation with checks, which you can run again and again. Save one
                from a chat, or drop or paste a test.json here.
              </Empty>
            </div>
          )}
        </div>
        {isFileOver && (
          <p className="pointer-events-none absolute inset-2 z-30 flex items-center justify-center gap-2 rounded-xl border-2 border-accent border-dashed bg-accent-soft/90 font-medium text-accent text-base">
            <FileUp /> Drop to open
          </p>
        )}
      </main>
      <PaneTabs panes={panes} open={pane} onOpen={show} />
    </>
  )
}
