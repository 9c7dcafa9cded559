import type { PageStorage } from '#state/storage/storage.ts'

/** A kept recording is the fallback for when all else is down, the page's own server included. */
export async function preloadDemos({ database }: PageStorage): Promise<void> {
  const kept = await database()
    .then((db) => db.count('recordings'))
    .catch(() => 0)
  if (kept === 0) return
  await Promise.allSettled([
    import('#features/demo/demos-view.tsx'),
    import('#features/chat/formatted.tsx'),
    import('#features/trace/trace-panel.tsx'),
    import('virtual:page-shell'),
    import('./replay.tsx'),
    import('./shortcuts-dialog.tsx'),
  ])
}
