import { queryOptions } from '@tanstack/react-query'
import { PlaygroundError } from '#core/errors.ts'
import { checkRecordingSize, parseRecording } from '#core/recording/recording.ts'
import { database, type SavedRecording } from '#state/database.ts'
import { queryClient } from '#state/query-client.ts'
import { navigate } from '#state/route.ts'
import { reportStorageProblem } from '#state/storage-problem.ts'

export const shippedRecording = { id: 'swap', name: 'Swap 100 USDC for WETH' }

/** Those that could not be stored still play until the page closes. */
const unsaved = new Map<string, SavedRecording>()

export const recordingsQuery = queryOptions({
  queryKey: ['recordings'],
  async queryFn() {
    const saved = await database().then(
      (db) => db.getAll('recordings'),
      () => [],
    )
    return [...saved, ...unsaved.values()]
      .sort((a, b) => b.createdAt - a.createdAt)
      .map(({ id, name, createdAt }) => ({ id, name, createdAt }))
  },
  staleTime: 0,
})

async function textOf(id: string): Promise<string> {
  if (id === shippedRecording.id) return (await fetch('./recordings/swap.recording.json')).text()
  const saved = unsaved.get(id) ?? (await (await database()).get('recordings', id))
  if (saved) return saved.text
  throw new PlaygroundError('bad-input', 'This browser does not have that recording.', {
    hint: 'Open its file under Demos.',
  })
}

export function recordingQuery(id: string) {
  return queryOptions({
    queryKey: ['recording', id],
    queryFn: async () => parseRecording(await textOf(id)),
    staleTime: Infinity,
    structuralSharing: false,
  })
}

/** Keeps a recording in this browser, and plays it. */
export async function keepAndPlay(file: Blob): Promise<void> {
  checkRecordingSize(file.size)
  const text = await file.text()
  const recording = parseRecording(text)
  const saved = { id: crypto.randomUUID(), name: recording.title, text, createdAt: Date.now() }
  await database()
    .then((db) => db.put('recordings', saved))
    .catch((error) => {
      reportStorageProblem(error)
      unsaved.set(saved.id, saved)
    })
  queryClient.setQueryData(recordingQuery(saved.id).queryKey, recording)
  navigate({ view: 'demos', recording: saved.id })
}

export async function forgetRecording(id: string): Promise<void> {
  if (!unsaved.delete(id)) await (await database()).delete('recordings', id)
  await queryClient.invalidateQueries(recordingsQuery)
}
