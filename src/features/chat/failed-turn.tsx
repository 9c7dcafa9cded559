import { RotateCw } from 'lucide-react'
import { useSyncExternalStore } from 'react'
import { textToSendAgain } from '#core/thread/model-failure.ts'
import { activeTurn, type Turn } from '#core/thread/thread.ts'
import { useShown } from '#state/shown.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { focusComposer } from './focus-composer.ts'
import { requestOf } from './request-of.ts'

function InspectLinks({ turn }: { turn: Turn }) {
  const { inspect, connections } = usePlayground()
  const { wireLog } = connections
  const { recording } = useShown()
  const request = requestOf(turn, useSyncExternalStore(wireLog.subscribe, wireLog.entries))
  const openTrace = () => inspect('trace', { traced: { turnId: turn.id } })
  const openRequest = () => inspect('wire', { wireId: request?.id })
  return (
    <>
      <button type="button" className="link" onClick={openTrace}>
        Open trace
      </button>
      {request && !recording && (
        <button type="button" className="link" onClick={openRequest}>
          Open request
        </button>
      )}
    </>
  )
}

function SendAgain({ turn }: { turn: Turn }) {
  const { thread } = useWorkspace()
  const isSending = useThread((state) => state.isSending)
  const isLatest = useConversation(
    ({ thread, link }) =>
      link.state !== 'ended' && !activeTurn(thread) && [...thread.turns.keys()].at(-1) === turn.id,
  )
  const prompt = textToSendAgain(turn, Boolean(useSelectedApp().guide?.plugin))
  if (!prompt || !isLatest) return null

  function sendAgain(text: string) {
    focusComposer()
    void thread.send(text, 'picked')
  }
  return (
    <Button icon={RotateCw} busy={isSending} onClick={() => sendAgain(prompt)}>
      Send again
    </Button>
  )
}

export function FailedTurn({ turn }: { turn: Turn }) {
  const { recording, isPlain } = useShown()
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2">
      <p className="mr-auto text-muted">This turn failed</p>
      {!isPlain && <InspectLinks turn={turn} />}
      {!recording && <SendAgain turn={turn} />}
    </div>
  )
}
