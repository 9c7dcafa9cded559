import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { DescriptorSection } from './descriptor-section.tsx'
import { ManifestSection } from './manifest-section.tsx'
import { SecretsSection } from './secrets-section.tsx'
import { ToolsSection } from './tools-section.tsx'

export default function AppPanel() {
  const { backend } = useWorkspace()
  const { name, descriptor } = useSelectedApp()
  const app = { name: descriptor?.name ?? name, id: descriptor?.id }
  return (
    <div className="min-h-0 flex-1 divide-y overflow-y-auto">
      <DescriptorSection />
      {backend && (
        // A secret that was typed for one App must not go to another.
        <div key={JSON.stringify([backend.url, app])} className="divide-y">
          <ToolsSection backend={backend} app={app} />
          <SecretsSection backend={backend} app={app} slots={descriptor?.secrets ?? []} />
        </div>
      )}
      <ManifestSection />
    </div>
  )
}
