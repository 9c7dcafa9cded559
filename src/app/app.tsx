import { QueryClientProvider } from '@tanstack/react-query'
import { lazy } from 'react'
import { WagmiProvider } from 'wagmi'
import { useStore } from 'zustand'
import { NoBackend } from '#features/connection/no-backend.tsx'
import { queryClient } from '#state/query-client.ts'
import { route } from '#state/route.ts'
import { useTarget } from '#state/target.ts'
import { wagmiConfig } from '#state/wallet/wagmi.ts'
import { Boundary } from '#ui/boundary.tsx'
import { Dialogs } from './dialogs.tsx'
import { Header } from './header.tsx'
import { Panes } from './panes.tsx'
import { ViewLinks } from './view-links.tsx'
import { WorkspaceProvider } from './workspace-provider.tsx'

const Journeys = lazy(() => import('./journeys.tsx'))

function Page() {
  const view = useStore(route, (current) => current.view)
  const target = useTarget()
  if (target.kind !== 'trusted') {
    return (
      <>
        <Header />
        <main className="flex flex-1">
          <NoBackend target={target} />
        </main>
      </>
    )
  }
  return (
    <WorkspaceProvider key={target.url} backendUrl={target.url}>
      <Header>
        <ViewLinks />
      </Header>
      {view === 'journeys' ? (
        <Boundary>
          <Journeys />
        </Boundary>
      ) : (
        <Panes />
      )}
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
