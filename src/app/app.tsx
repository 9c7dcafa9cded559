import { QueryClientProvider } from '@tanstack/react-query'
import { lazy, useEffect, useLayoutEffect } from 'react'
import { WagmiProvider } from 'wagmi'
import { useStore } from 'zustand'
import { NoBackend } from '#features/connection/no-backend.tsx'
import { queryClient } from '#state/query-client.ts'
import { route } from '#state/route.ts'
import { settings } from '#state/settings.ts'
import { useTarget } from '#state/target.ts'
import { wagmiConfig } from '#state/wallet/wagmi.ts'
import { Boundary } from '#ui/boundary.tsx'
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
  const { view, recording } = useStore(route)
  const target = useTarget()
  const isPresenting = usePresenting() && (recording !== undefined || target.kind === 'trusted')
  const theme = useStore(settings, (state) => state.theme)
  usePageShortcuts()
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
    document.documentElement.toggleAttribute('data-presenting', isPresenting)
  }, [theme, isPresenting])
  // biome-ignore lint/correctness/useExhaustiveDependencies: a recording is opened as it is kept
  useEffect(() => void preloadDemos(), [recording])

  if (recording) {
    return (
      <Boundary key="replay">
        <Replay id={recording} />
      </Boundary>
    )
  }
  if (target.kind !== 'trusted') {
    return (
      <>
        <Header />
        <Boundary>{view === 'demos' ? <Demos /> : <NoBackend target={target} />}</Boundary>
      </>
    )
  }
  const content = view === 'journeys' ? <Journeys /> : view === 'demos' ? <Demos /> : <Panes />
  return (
    <WorkspaceProvider key={target.url} backendUrl={target.url}>
      {!isPresenting && <Header />}
      <Boundary resetOn={view}>{isPresenting ? <Presenter /> : content}</Boundary>
    </WorkspaceProvider>
  )
}

export function App() {
  return (
    <WagmiProvider config={wagmiConfig}>
      <QueryClientProvider client={queryClient}>
        <div className="flex h-dvh flex-col overflow-hidden">
          <Page />
        </div>
        <Dialogs />
      </QueryClientProvider>
    </WagmiProvider>
  )
}
