import { QueryClientProvider } from '@tanstack/react-query'
import { lazy, useEffect, useLayoutEffect } from 'react'
import { WagmiProvider } from 'wagmi'
import { useStore } from 'zustand'
import { NoBackend } from '#features/connection/no-backend.tsx'
import { ThreadsElsewhere } from '#features/storage/threads-elsewhere.tsx'
import type { Playground } from '#state/create-playground.ts'
import { PlaygroundContext, usePlayground } from '#state/use-playground.ts'
import { Boundary } from '#ui/boundary.tsx'
import { ignoreStrayClicks } from '#ui/ignore-stray-clicks.ts'
import { RedactContext } from '#ui/redact-context.ts'
import { Dialogs } from './dialogs.tsx'
import { Header } from './header.tsx'
import { Panes } from './panes.tsx'
import { preloadDemos } from './preload-demos.ts'
import { usePresenting } from './present-button.tsx'
import { usePageShortcuts } from './use-page-shortcuts.ts'
import { WorkspaceProvider } from './workspace-provider.tsx'

const Journeys = lazy(() => import('./journeys.tsx'))
const Demos = lazy(() => import('#features/demo/demos-view.tsx'))
const Presenter = lazy(() => import('./presenter.tsx'))
const Replay = lazy(() => import('./replay.tsx'))

function Page() {
  const playground = usePlayground()
  const { urlState, settings, screen } = playground
  const { view, recording } = useStore(urlState)
  const { target, thread } = useStore(screen)
  const isPresenting = usePresenting() && (recording !== undefined || target.kind === 'trusted')
  const theme = useStore(settings, (state) => state.theme)
  usePageShortcuts(isPresenting)
  useEffect(ignoreStrayClicks, [])
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
    document.documentElement.toggleAttribute('data-presenting', isPresenting)
  }, [theme, isPresenting])
  const isAtDemos = view === 'demos' || recording !== undefined
  useEffect(() => void preloadDemos(playground, isAtDemos), [playground, isAtDemos])

  if (recording) {
    return (
      <Boundary key="replay">
        <Replay id={recording} />
      </Boundary>
    )
  }
  if (!thread) {
    return (
      <>
        <Header />
        <Boundary>
          {view === 'demos' ? (
            <Demos />
          ) : view === 'journeys' && target.kind === 'none' ? (
            <Journeys />
          ) : (
            target.kind !== 'trusted' && (
              <main className="flex flex-1">
                <NoBackend target={target} />
              </main>
            )
          )}
        </Boundary>
        {!view && target.kind === 'none' && <ThreadsElsewhere />}
      </>
    )
  }
  const content = view === 'journeys' ? <Journeys /> : view === 'demos' ? <Demos /> : <Panes />
  return (
    <WorkspaceProvider key={thread.connection.url} thread={thread}>
      {!isPresenting && <Header />}
      <Boundary resetOn={view}>{isPresenting ? <Presenter /> : content}</Boundary>
    </WorkspaceProvider>
  )
}

export function App({ playground }: { playground: Playground }) {
  return (
    <PlaygroundContext value={playground}>
      <WagmiProvider config={playground.wallet.config}>
        <QueryClientProvider client={playground.queryClient}>
          <RedactContext value={playground.connections.redact}>
            <div className="flex h-dvh flex-col overflow-hidden">
              <Page />
            </div>
            <Dialogs />
          </RedactContext>
        </QueryClientProvider>
      </WagmiProvider>
    </PlaygroundContext>
  )
}
