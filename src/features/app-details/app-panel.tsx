import type { Backend } from '#core/backend/backend.ts'
import type { AppTarget } from '#core/thread/session.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useToolRunner } from '#state/use-tool-runner.ts'
import { useWorkspace } from '#state/workspace.ts'
import { DescriptorSection } from './descriptor-section.tsx'
import { ManifestSection } from './manifest-section.tsx'
import { OwnApp } from './own-app.tsx'
import { SecretsSection } from './secrets-section.tsx'
import { ToolRunner } from './tool-runner.tsx'
import { ToolsSection, useTools } from './tools-section.tsx'

function HostedApp({ backend, app }: { backend: Backend; app: AppTarget }) {
  const { descriptor } = useSelectedApp()
  const { opened } = useToolRunner()
  const listing = useTools(backend, app)
  if (opened) return <ToolRunner backend={backend} tools={listing.data?.tools ?? []} {...opened} />
  const slots = descriptor?.secrets ?? []
  return (
    <>
      <DescriptorSection />
      <ToolsSection listing={backend.listTools && listing} />
      <SecretsSection secrets={backend.secrets} app={app} slots={slots} />
    </>
  )
}

export default function AppPanel() {
  const { backend } = useWorkspace()
  const { name, descriptor, guide } = useSelectedApp()
  const { opened } = useToolRunner()
  const app = { name: descriptor?.name ?? name, id: descriptor?.id }
  // A secret that was typed for one App must not go to another.
  const key = JSON.stringify([backend?.url, app])
  return (
    <div className="min-h-0 flex-1 divide-y overflow-y-auto">
      {!backend ? (
        <DescriptorSection />
      ) : guide?.plugin ? (
        <OwnApp key={key} backend={backend} plugin={guide.plugin} />
      ) : (
        <HostedApp key={key} backend={backend} app={app} />
      )}
      {!opened && <ManifestSection />}
    </div>
  )
}
