import { useQueries } from '@tanstack/react-query'
import { use } from 'react'
import { WorkspaceContext } from '#state/workspace.ts'

/** The Apps of the backend on screen. There may be no backend, or no answer from it yet. */
export function useOfferedApps() {
  const connection = use(WorkspaceContext)?.connection
  const [apps] = useQueries({ queries: [connection ?? []].flat().map((one) => one.appsQuery) })
  return { offered: apps?.data ?? [], isListing: apps?.isLoading ?? false }
}
