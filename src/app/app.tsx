import { QueryClientProvider } from '@tanstack/react-query'
import { WagmiProvider } from 'wagmi'
import { NoBackend } from '#features/connection/no-backend.tsx'
import { queryClient } from '#state/query-client.ts'
import { useTarget } from '#state/target.ts'
import { wagmiConfig } from '#state/wallet/wagmi.ts'
import { Dialogs } from './dialogs.tsx'
import { Header } from './header.tsx'
import { Panes } from './panes.tsx'
import { WorkspaceProvider } from './workspace-provider.tsx'

function Page() {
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
      <Header />
      <Panes />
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
