import { lazy, type ReactNode, Suspense } from 'react'
import { ModelSelect } from '#state/model-select.tsx'
import { useConnected } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'

const BuildBadge = lazy(() => import('./build-badge.tsx'))

export function AppHeader({ children }: { children?: ReactNode }) {
  const { connection } = useWorkspace()
  const { name, guide } = useSelectedApp()
  const model = useConnected(() => connection.modelFor(name))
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
        <ModelSelect
          label="Model"
          value={model}
          onChange={(model) => connection.save({ model })}
          className="w-auto! max-w-40 text-muted"
        />
      </span>
    </div>
  )
}
