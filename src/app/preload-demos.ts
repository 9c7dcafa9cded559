import type { Playground } from '#state/create-playground.ts'

/**
 * A recording is the fallback for when all else is down, the page's own server included. So all that
 * plays one is fetched as soon as Demos is open, or a recording is kept.
 */
export async function preloadDemos(
  { storage, queryClient }: Playground,
  isAtDemos: boolean,
): Promise<void> {
  const kept = await storage
    .database()
    .then((db) => db.count('recordings'))
    .catch(() => 0)
  if (kept === 0 && !isAtDemos) return
  await Promise.allSettled([
    import('#features/demo/demos-view.tsx'),
    import('#ui/markdown/formatted.tsx'),
    import('#features/trace/trace-panel.tsx'),
    import('virtual:page-shell'),
    import('./replay.tsx'),
    import('#features/demo/recordings.ts').then(({ recordingQuery, shippedRecording }) =>
      queryClient.prefetchQuery({
        ...recordingQuery(storage, shippedRecording.id),
        gcTime: Infinity,
      }),
    ),
    import('./shortcuts-dialog.tsx'),
  ])
}
