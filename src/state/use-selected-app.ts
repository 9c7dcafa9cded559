import { useQuery } from '@tanstack/react-query'
import { resolveApp } from '#core/backend/apps.ts'
import { useWorkspace } from './workspace.ts'

/** What is known of the App on screen. */
export function useSelectedApp() {
  const { connection, app } = useWorkspace()
  const apps = useQuery(connection.appsQuery)
  const { matches, target } = resolveApp(app, apps.data ?? [])
  const name = target.name ?? app
  return {
    name,
    target,
    apps,
    matches,
    descriptor: matches.length === 1 ? matches[0] : undefined,
    guide: connection.guideTo(name),
  }
}
