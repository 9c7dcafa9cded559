import { skipToken, useQuery } from '@tanstack/react-query'
import { use } from 'react'
import { readSteps, type StepLog } from '#core/backend/model/read-steps.ts'
import { pollPauseMs } from '#core/base/whole-text-pace.ts'
import { activeTurn } from '#core/thread/thread.ts'
import { useConversation, WorkspaceContext } from './workspace.ts'

/** Each read brings again what has not settled. */
function busyPauseMs(log: StepLog | undefined): number {
  const { text = '', reasoning = '' } = log?.steps[log.settled] ?? {}
  return Math.max(400, pollPauseMs(text.length + reasoning.length))
}

/** The model's steps in the thread on screen. Nothing is asked unless that is with a builder's own App. */
export function useModelSteps() {
  const { connection, info, app } = use(WorkspaceContext) ?? {}
  const isRunning = useConversation(({ thread }) => activeTurn(thread)?.state === 'running')
  const source = info &&
    connection?.guideTo(app)?.plugin && {
      backendUrl: connection.url,
      sessionId: info.sessionId,
      fetch: connection.sandboxFetch,
    }
  return useQuery<StepLog>({
    queryKey: ['model-steps', info?.id],
    queryFn: source
      ? ({ client, queryKey }) => readSteps(source, client.getQueryData<StepLog>(queryKey))
      : skipToken,
    staleTime: 0,
    // Settled steps keep their identity already, and comparing them would cost more with each one.
    structuralSharing: false,
    // A turn can begin and end between two renders, so an idle thread is asked too.
    refetchInterval: ({ state }) =>
      state.error ? 3000 : isRunning ? busyPauseMs(state.data) : 1000,
  })
}
