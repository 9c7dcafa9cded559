import { useQuery } from '@tanstack/react-query'
import { Play, Square } from 'lucide-react'
import { useStore } from 'zustand'
import { appReference } from '#core/backend/apps.ts'
import { plural } from '#core/base/format.ts'
import { tallyOf } from '#core/journeys/reports/wording.ts'
import { smokePrompt } from '#core/journeys/smoke/smoke-journey.ts'
import type { Connection } from '#state/connections/connection.ts'
import { usePart, usePlayground, useTarget } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Loading } from '#ui/empty.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { createSmokeRuns } from './smoke-runs.ts'
import { type Line, SmokeTable, statusOf } from './smoke-table.tsx'

function SmokeTest({ connection }: { connection: Connection }) {
  const { tests, start } = usePart(createSmokeRuns)
  const test = useStore(tests, (all) => all[connection.url])
  const { data: listed, error } = useQuery(connection.appsQuery)
  if (!listed) return error ? <ErrorNotice error={error} /> : <Loading>Listing Apps</Loading>
  if (listed.length === 0) return <p>This backend lists no Apps.</p>

  const subjects = listed.filter(
    ({ name }) => !connection.ownApp || connection.guideTo(name)?.plugin,
  )
  const chosen = subjects.filter(
    (app) => !app.isPrivate || connection.keyFor(app) || connection.sandbox,
  )
  const planned = new Map<string, Line['progress']>(
    subjects.map((app) => [
      appReference(app, listed),
      chosen.includes(app) ? 'unasked' : 'skipped',
    ]),
  )
  // An App that has left the list since keeps its result.
  const lines = [...new Map([...planned, ...(test?.apps ?? [])])].map(([app, progress]) => ({
    app,
    progress,
  }))
  const stopping = test?.stopping
  return (
    <>
      <div className="flex items-center gap-3">
        <div className="flex-1">
          <p className="font-medium">
            This spends {plural(chosen.length, 'turn')} on {connection.name}.
          </p>
          <p role="status" className="text-muted text-xs">
            {test ? tallyOf(lines.map(statusOf)) : 'Each turn runs the model, and may cost credit.'}
          </p>
        </div>
        <Button
          variant={stopping ? 'secondary' : 'primary'}
          icon={stopping ? Square : Play}
          disabled={!stopping && chosen.length === 0}
          onClick={({ detail: clicks }) => {
            // The second half of a double click would undo the first.
            if (clicks > 1) return
            if (stopping) stopping.abort()
            else void start(connection, chosen, listed)
          }}
        >
          {stopping ? 'Stop' : 'Start'}
        </Button>
      </div>
      {test?.error && <ErrorNotice error={test.error} />}
      <SmokeTable lines={lines} />
    </>
  )
}

export default function SmokeDialog({ onClose }: { onClose(): void }) {
  const { openDialog, connections } = usePlayground()
  const target = useTarget()
  const connection = target.kind === 'trusted' ? connections.at(target.url) : undefined
  return (
    <Dialog
      size="table"
      title="Smoke test"
      description={`Asks each ${connection?.ownApp ? 'of your own Apps' : 'listed App'} “${smokePrompt}” An App fails if it gives no answer or stages anything.`}
      onClose={onClose}
    >
      {connection ? (
        <SmokeTest connection={connection} />
      ) : (
        <Button onClick={() => openDialog('connection')}>Choose a backend</Button>
      )}
    </Dialog>
  )
}
