import { type ReactNode, useEffect, useLayoutEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import type { Player } from '#core/backend/replay/player.ts'
import { createReplayBackend } from '#core/backend/replay/replay-backend.ts'
import { Conversation } from '#core/thread/conversation.ts'
import type { Recording } from '#core/thread/recording/recording.ts'
import { ShownContext } from '#state/shown.ts'

interface Props {
  recording: Recording
  player: Player
  isPlain: boolean
  children: ReactNode
}

/** Gives the usual views a recording in place of a live thread, and starts it. */
export function ReplayProvider({ recording, player, isPlain, children }: Props) {
  const take = useStore(player.store, (state) => state.take)
  const conversation = useMemo(() => {
    const backend = createReplayBackend(recording, player)
    return new Conversation({
      session: backend.session(`take ${take}`, { token: () => undefined }),
    })
  }, [recording, player, take])

  // Before paint, so that going back does not flash an empty thread.
  useLayoutEffect(() => {
    const leave = new AbortController()
    void conversation.follow(leave.signal)
    return () => leave.abort()
  }, [conversation])

  useEffect(() => {
    player.play()
    return () => player.pause()
  }, [player])

  const shown = useMemo(
    () => ({ conversation, recording, isPlain }),
    [conversation, recording, isPlain],
  )
  return <ShownContext value={shown}>{children}</ShownContext>
}
