import { useQuery } from '@tanstack/react-query'
import { lazy, type ReactNode, Suspense } from 'react'
import { useConnected } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'

const BuildBadge = lazy(() => import('./build-badge.tsx'))

function ModelPicker() {
  const { connection } = useWorkspace()
  const { name: app, guide } = useSelectedApp()
  const { data: listed = [] } = useQuery(connection.modelsQuery)
  const models = guide?.models ?? listed
  const model = useConnected(() => connection.modelFor(app))
  return (
    <select
      aria-label="Model"
      value={model ?? ''}
      onChange={(event) => connection.save({ model: event.target.value || undefined })}
      className="control w-auto! max-w-40 text-muted"
    >
      <option value="">Default model</option>
      {[...new Set(model ? [...models, model] : models)].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  )
}

export function AppHeader({ children }: { children?: ReactNode }) {
  const { connection } = useWorkspace()
  const { name, guide } = useSelectedApp()
  return (
    <div className="@container flex min-h-12 shrink-0 flex-wrap xl:flex-nowrap items-center gap-x-2 gap-y-1 border-b px-4 py-1.5">
      <h2 className="truncate font-semibold text-base">{name}</h2>
      <Suspense>{guide?.plugin && <BuildBadge plugin={guide.plugin} />}</Suspense>
      {connection.sandbox && !guide?.plugin && (
        <Badge
          className="max-sm:hidden"
          title="This App has no language model. It follows a script, and its tools use a real local chain."
        >
          Scripted agent
        </Badge>
      )}
      <span className="ml-auto flex shrink-0 items-center gap-2">
        {children}
        <ModelPicker />
      </span>
    </div>
  )
}
