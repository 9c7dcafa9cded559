import { useQuery } from '@tanstack/react-query'
import { resolveApp } from '#core/backend/apps.ts'
import { appsQuery } from './connection.ts'
import { guideTo } from './sandbox.ts'
import { useWorkspace } from './workspace.ts'

/** What is known of the App on screen. */
export function useSelectedApp() {
  const { backendUrl, app } = useWorkspace()
  const apps = useQuery(appsQuery(backendUrl))
  const { matches, target } = resolveApp(app, apps.data ?? [])
  const name = target.name ?? app
  return {
    name,
    apps,
    matches,
    descriptor: matches.length === 1 ? matches[0] : undefined,
    guide: guideTo(backendUrl, name),
  }
}
