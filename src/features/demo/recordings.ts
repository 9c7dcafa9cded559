import { queryOptions } from '@tanstack/react-query'
import { decodeFile } from '#core/base/decode-file.ts'
import { PlaygroundError } from '#core/base/errors.ts'
import { checkRecordingSize, parseRecording } from '#core/thread/recording/recording.ts'
import { recordingTextIn } from '#core/thread/recording/web-page.ts'
import type { Playground } from '#state/create-playground.ts'
import type { PageStorage } from '#state/storage/storage.ts'

export const shippedRecording = { id: 'swap', name: 'Swap 100 USDC for WETH' }

async function textOf({ recordings }: PageStorage, id: string): Promise<string> {
  if (id === shippedRecording.id) return (await fetch('./recordings/swap.recording.json')).text()
  await recordings.load()
  const saved = recordings.getState().get(id)
  if (saved) return saved.text
  throw new PlaygroundError('bad-input', 'This browser does not have that recording.', {
    hint: 'Open its file under Demos.',
  })
}

export function recordingQuery(storage: PageStorage, id: string) {
  return queryOptions({
    queryKey: ['recording', id],
    queryFn: async () => parseRecording(await textOf(storage, id)),
    staleTime: Infinity,
    structuralSharing: false,
  })
}

/** Keeps a recording in this browser, and plays it. */
export async function keepAndPlay(
  { storage, queryClient, navigate }: Playground,
  file: Blob,
): Promise<void> {
  checkRecordingSize(file.size)
  const name = file instanceof File ? file.name : 'This file'
  const text = await recordingTextIn(decodeFile(await file.arrayBuffer(), name))
  const recording = parseRecording(text)
  const saved = { id: crypto.randomUUID(), name: recording.title, text, createdAt: Date.now() }
  await storage.recordings.put(saved)
  queryClient.setQueryData(recordingQuery(storage, saved.id).queryKey, recording)
  navigate({ view: 'demos', recording: saved.id })
}
