import { useQuery } from '@tanstack/react-query'
import { Check, CircleAlert, LoaderCircle } from 'lucide-react'
import { standingQuery } from '#state/connections/own-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'

export default function BuildBadge({ plugin }: { plugin: string }) {
  const { data, error } = useQuery(standingQuery(useWorkspace().connection, plugin))
  const state = error ? undefined : data?.status.state
  return (
    <span role="status" aria-label="Build" className="flex">
      {state === 'building' && (
        <Badge tone="accent" title="The last good build serves until this one loads.">
          <LoaderCircle className="animate-spin" /> Building
        </Badge>
      )}
      {state === 'loaded' && (
        <Badge tone="good" title={`Build ${data?.buildId}`}>
          <Check /> Loaded
        </Badge>
      )}
      {state === 'failed' && (
        <Badge tone="bad">
          <CircleAlert /> Build failed
        </Badge>
      )}
    </span>
  )
}
