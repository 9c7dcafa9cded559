import { useMutation } from '@tanstack/react-query'
import { CirclePlay, Presentation, Trash2 } from 'lucide-react'
import { useEffect } from 'react'
import { useStore } from 'zustand'
import { PageLink } from '#state/page-link.tsx'
import { usePlayground, useTarget } from '#state/use-playground.ts'
import { AskFirst } from '#ui/ask-first.tsx'
import { Button, IconButton } from '#ui/button.tsx'
import { FileDrop } from '#ui/file-drop.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { keepAndPlay, shippedRecording } from './recordings.ts'

function RecordingLink({ id, name, note }: { id: string; name: string; note: string }) {
  return (
    <PageLink
      to={{ recording: id }}
      className="flex min-w-0 flex-1 items-center gap-3 rounded-xl p-3 hover:text-accent"
    >
      <CirclePlay className="size-6 text-accent" />
      <span className="min-w-0">
        <span className="block truncate font-medium text-base">{name}</span>
        <span className="block text-muted">{note}</span>
      </span>
    </PageLink>
  )
}

export default function DemosView() {
  const playground = usePlayground()
  const { navigate, storage } = playground
  const { recordings } = storage
  useEffect(() => void recordings.load(), [recordings])
  const saved = [...useStore(recordings).values()].sort((a, b) => b.createdAt - a.createdAt)
  const opening = useMutation({ mutationFn: (file: Blob) => keepAndPlay(playground, file) })
  const isConnected = useTarget().kind === 'trusted'
  return (
    <main className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto max-w-2xl space-y-4 px-4 py-10">
        <h2 className="font-semibold text-2xl tracking-tight">Recordings</h2>
        <p className="text-base text-muted">
          A recording plays a real thread again, with no network, model or wallet to let you down.
          To make one, open a thread and choose Share.
        </p>
        <ul aria-label="Recordings" className="divide-y rounded-xl border bg-surface">
          {saved.map(({ id, name, createdAt }) => (
            <li key={id} className="flex items-center pr-2">
              <RecordingLink
                id={id}
                name={name}
                note={`Added ${new Date(createdAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}`}
              />
              <AskFirst
                question="Remove this recording?"
                loss="This cannot be undone. Unless you have its file, this is the only copy."
                action="Remove for good"
                onConfirm={() => recordings.delete(id)}
              >
                {(ask) => (
                  <IconButton
                    label={`Remove ${name} from this browser`}
                    icon={Trash2}
                    onClick={ask}
                  />
                )}
              </AskFirst>
            </li>
          ))}
          <li className="flex">
            <RecordingLink
              {...shippedRecording}
              note="Comes with the playground: a quote, then a swap from chat to chain"
            />
          </li>
        </ul>
        <FileDrop label="Open a recording" accept=".json,.html" onFile={opening.mutate}>
          Drop a recording here to play it. It stays in this browser.
        </FileDrop>
        {opening.error && <ErrorNotice error={opening.error} />}
        <h2 className="pt-6 font-semibold text-2xl tracking-tight">Presenter mode</h2>
        <p className="text-base text-muted">
          Large type, with only the chat and the transaction card. It works on a recording, and on a
          live App, where a journey's prompts are your script.
        </p>
        {isConnected && (
          <Button icon={Presentation} onClick={() => navigate({ view: undefined, present: '1' })}>
            Present a live App
          </Button>
        )}
      </div>
    </main>
  )
}
