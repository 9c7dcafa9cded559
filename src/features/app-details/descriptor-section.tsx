import { useSelectedApp } from '#state/use-selected-app.ts'
import { Badge } from '#ui/badge.tsx'
import { CodeViewer } from '#ui/code-viewer.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Loading } from '#ui/empty.tsx'
import { Fact, Facts } from '#ui/facts.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { Section } from './section.tsx'

const statuses = {
  ready: <Badge tone="good">Ready</Badge>,
  loading: <Badge tone="warn">Loading</Badge>,
  inactive: <Badge tone="bad">Inactive</Badge>,
}

function Descriptor() {
  const { name, apps, matches, descriptor } = useSelectedApp()
  if (!descriptor) {
    if (apps.error) return <ErrorNotice error={apps.error} onRetry={apps.refetch} />
    if (apps.isPending) return <Loading>Asking the backend</Loading>
    return (
      <p className="wrap-anywhere text-muted">
        {matches.length > 1
          ? `Several Apps are named ${name}. Pick one from the list.`
          : `The backend's list says nothing of ${name}.`}
      </p>
    )
  }
  const { label, id, platform, release, isPrivate, chainIds, raw } = descriptor
  return (
    <>
      <Facts>
        <Fact name="Name">
          <code className="text-xs">{descriptor.name}</code>
        </Fact>
        {label && <Fact name="Shown as">{label}</Fact>}
        {id && <Fact name="Id">{id}</Fact>}
        {platform && <Fact name="Platform">{platform}</Fact>}
        {release && (
          <Fact name="Release">
            <code className="text-xs">{release}</code>
          </Fact>
        )}
        {isPrivate && <Fact name="Access">Private, with an App key</Fact>}
        {chainIds.length > 0 && <Fact name="Chains">{chainIds.join(', ')}</Fact>}
      </Facts>
      <Disclosure summary="As the backend sent it">
        <CodeViewer label="Descriptor" text={raw} />
      </Disclosure>
    </>
  )
}

export function DescriptorSection() {
  const { descriptor } = useSelectedApp()
  return (
    <Section title="About" aside={descriptor && statuses[descriptor.status]}>
      <Descriptor />
    </Section>
  )
}
