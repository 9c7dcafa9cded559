import { type ReactNode, useEffect, useLayoutEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import type { Player } from '#core/backend/replay/player.ts'
import { createReplayBackend } from '#core/backend/replay/replay-backend.ts'
import type { Recording } from '#core/recording/recording.ts'
import { Conversation } from '#core/thread/conversation.ts'
import { usePlayground } from '#state/use-playground.ts'
import { type Workspace, WorkspaceContext } from '#state/workspace.ts'

interface Props {
  recording: Recording
  player: Player
  children: ReactNode
}

/** Gives the usual views a recording in place of a live thread. */
export function ReplayProvider({ recording, player, children }: Props) {
  const { connections, threads } = usePlayground()
  const take = useStore(player.store, (state) => state.take)
  const workspace = useMemo(() => {
    const backend = createReplayBackend(recording, player)
    const conversation = new Conversation({
      session: backend.session(`take ${take}`, { token: () => undefined }),
    })
    const connection = connections.at(backend.url)
    return {
      backend,
      backendUrl: backend.url,
      app: recording.app,
      connection,
      thread: threads.newAt(connection),
      info: undefined,
      conversation,
      recording,
    } satisfies Workspace
  }, [recording, player, take, connections, threads])

  // Before paint, so that going back does not flash an empty thread.
  useLayoutEffect(() => {
    const leave = new AbortController()
    void workspace.conversation.follow(leave.signal)
    return () => leave.abort()
  }, [workspace])

  useEffect(() => {
    player.play()
    return () => player.pause()
  }, [player])

  return <WorkspaceContext value={workspace}>{children}</WorkspaceContext>
}
