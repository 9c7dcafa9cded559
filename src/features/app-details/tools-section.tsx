import { useQuery } from '@tanstack/react-query'
import type { Backend } from '#core/backend/backend.ts'
import { checkTools } from '#core/manifests/check-tools.ts'
import type { AppTarget } from '#core/thread/session.ts'
import type { Connection } from '#state/connections/connection.ts'
import { useConnected } from '#state/use-playground.ts'
import { useToolRunner } from '#state/use-tool-runner.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Loading } from '#ui/empty.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { FindingList } from './finding-list.tsx'
import { Section } from './section.tsx'
import { ToolList } from './tool-list.tsx'

async function listTools({ asUser }: Connection, backend: Backend, app: AppTarget) {
  const tools = await asUser(backend, async ({ token }) => backend.listTools?.(app, token), false)
  return { tools: tools ?? [], findings: checkTools(tools ?? []) }
}

export function useTools(backend: Backend, app: AppTarget) {
  const { connection } = useWorkspace()
  // Rendering again when an identity comes or goes makes the query look at `enabled` again.
  useConnected(connection.identity)
  return useQuery({
    queryKey: ['backend', connection.url, 'tools', app],
    queryFn: () => listTools(connection, backend, app),
    // Guest sign-ins are few, so only a click may spend one.
    enabled: () => !!backend.listTools && !!connection.identity(),
    refetchOnWindowFocus: false,
  })
}

type Listing = ReturnType<typeof useTools>

function Tools({ listing: { data, error, isFetching, refetch } }: { listing: Listing }) {
  const { onRun } = useToolRunner()
  if (isFetching && !data) return <Loading>Listing the tools</Loading>
  if (error) return <ErrorNotice error={error} onRetry={refetch} />
  if (!data) {
    return (
      <>
        <p className="text-muted">
          The backend lists them once you are signed in. This signs you in as a guest.
        </p>
        <Button onClick={() => refetch()}>List tools</Button>
      </>
    )
  }
  if (data.tools.length === 0)
    return <p className="text-muted">The backend lists no tools for this App.</p>
  return (
    <>
      <ToolList tools={data.tools} onRun={onRun} />
      <FindingList findings={data.findings} />
    </>
  )
}

export function ToolsSection({ listing }: { listing: Listing | undefined }) {
  return (
    <Section title="Tools">
      {listing ? (
        <Tools listing={listing} />
      ) : (
        <p className="text-muted">
          This protocol has no list of tools. Drop in the App's plugin manifest to see them.
        </p>
      )}
    </Section>
  )
}
