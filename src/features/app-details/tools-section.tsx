import { useQuery } from '@tanstack/react-query'
import type { AppTarget } from '#core/backend/apps.ts'
import type { Backend } from '#core/backend/backend.ts'
import { hasCode } from '#core/errors.ts'
import { plural } from '#core/format.ts'
import { checkTools } from '#core/manifests/check-tools.ts'
import { ensureIdentity, useIdentity } from '#state/connection.ts'
import { credentials, dropToken } from '#state/credentials.ts'
import { Button } from '#ui/button.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Loading } from '#ui/empty.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { FindingList } from './finding-list.tsx'
import { Section } from './section.tsx'
import { ToolList } from './tool-list.tsx'

interface Props {
  backend: Backend
  app: AppTarget
}

async function listTools({ backend, app }: Props) {
  const { token } = await ensureIdentity(backend)
  const tools = await backend.listTools?.(app, token).catch((error) => {
    if (hasCode(error, 'signed-out')) dropToken(backend.url, token)
    throw error
  })
  return { tools: tools ?? [], findings: checkTools(tools ?? []) }
}

function Tools({ backend, app }: Props) {
  const { url } = backend
  // Rendering again when an identity comes or goes makes the query look at `enabled` again.
  useIdentity(url)
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['backend', url, 'tools', app],
    queryFn: () => listTools({ backend, app }),
    // Guest sign-ins are few, so only a click may spend one.
    enabled: () => !!credentials.getState()[url]?.identities[0],
    refetchOnWindowFocus: false,
  })
  if (isFetching && !data) return <Loading>Listing the tools</Loading>
  if (error) {
    return (
      <ErrorNotice error={error} actions={<Button onClick={() => refetch()}>Try again</Button>} />
    )
  }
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
      <ToolList tools={data.tools} />
      {data.findings.length > 0 && (
        <Disclosure
          summary={`${plural(data.findings.length, 'finding')} against Aomi's guidance`}
          initiallyOpen={data.findings.some(({ level }) => level !== 'note')}
        >
          <FindingList findings={data.findings} />
        </Disclosure>
      )}
    </>
  )
}

export function ToolsSection(props: Props) {
  return (
    <Section title="Tools">
      {props.backend.listTools ? (
        <Tools {...props} />
      ) : (
        <p className="text-muted">
          This protocol has no list of tools. Drop in the App's plugin manifest to see them.
        </p>
      )}
    </Section>
  )
}
