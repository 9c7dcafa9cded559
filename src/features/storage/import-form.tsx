import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { FileDrop } from '#ui/file-drop.tsx'
import { Form } from '#ui/form.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import type { ReadFile } from './data-jobs.ts'
import { importData, newConnections } from './import-data.ts'
import { inWorker } from './in-worker.ts'

function Preview({ data, onCancel }: { data: ReadFile; onCancel(): void }) {
  const playground = usePlayground()
  const [offered] = useState(() => newConnections(playground, data))
  const importing = useMutation({
    mutationFn(form: HTMLFormElement) {
      const ticked = new FormData(form).getAll('trust')
      const trusted = offered.filter(({ url }) => ticked.includes(url))
      return importData(playground, data, trusted, inWorker)
    },
  })
  const places = data.places.map(
    ({ url, count }) => `${count} on ${playground.connections.at(url).name}`,
  )
  const chains = data.settings.chains.map(({ id, name, symbol }) => `${name} (${id}, ${symbol})`)
  return (
    <Form
      aria-label="What the file holds"
      className="space-y-3 rounded-xl border p-3"
      onSubmit={importing.mutate}
    >
      <Facts>
        <Fact name="Threads">{places.join(', ') || 0}</Fact>
        <Fact name="Commit records">{data.counts.journal}</Fact>
        <Fact name="Journeys">{data.counts.journeys}</Fact>
        <Fact name="Runs">{data.counts.runs}</Fact>
        <Fact name="Recordings">{data.counts.recordings}</Fact>
        <Fact name="Drafts">{Object.keys(data.drafts).length}</Fact>
        {chains.length > 0 && <Fact name="Add again, with an RPC">{chains.join(', ')}</Fact>}
      </Facts>
      {offered.map(({ url }) => (
        <label key={url} className="wrap-anywhere flex items-center gap-2">
          <input type="checkbox" name="trust" value={url} />
          Trust {url}
        </label>
      ))}
      <p className="text-muted">
        Threads arrive read-only, and are listed under their own backend, with a link to it below
        the thread list. Every open tab reloads, which stops a running journey.
      </p>
      {importing.error && <ErrorNotice error={importing.error} />}
      <div className="flex gap-2">
        <Button type="submit" variant="primary" busy={importing.isPending || importing.isSuccess}>
          Import and reload
        </Button>
        <Button disabled={importing.isPending} onClick={onCancel}>
          Cancel
        </Button>
      </div>
    </Form>
  )
}

export function ImportForm() {
  const reading = useMutation({ mutationFn: (file: Blob) => inWorker.read(file), gcTime: 0 })
  if (reading.data) return <Preview data={reading.data} onCancel={reading.reset} />
  return (
    <>
      <FileDrop label="File to import" accept=".json" onFile={reading.mutate}>
        {reading.isPending
          ? 'Reading the file…'
          : 'Drop an export here. It is added to what this browser holds.'}
      </FileDrop>
      {reading.error && <ErrorNotice error={reading.error} />}
    </>
  )
}
