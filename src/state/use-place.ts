import type { Place } from './fork.ts'
import { useTarget } from './target.ts'
import { useThreadInfo } from './threads.ts'

/** The thread on screen, or else the backend. For the header and dialogs, which may have no workspace. */
export function usePlace(): Place {
  const target = useTarget()
  const backendUrl = target.kind === 'trusted' ? target.url : ''
  return useThreadInfo(backendUrl) ?? { backendUrl }
}
