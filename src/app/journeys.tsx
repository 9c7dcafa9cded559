import { useEffect, useState } from 'react'
import { Conversation } from '#core/thread/conversation.ts'
import { JourneysView } from '#features/journeys/journeys-view.tsx'
import TracePanel from '#features/trace/trace-panel.tsx'
import { ShownContext } from '#state/shown.ts'
import type { SavedRun } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace, WorkspaceContext } from '#state/workspace.ts'

/** The chat's trace panel over a run's log. Its conversation is never followed, and sends nothing. */
function RunTrace({ saved: { backendUrl, run } }: { saved: SavedRun }) {
  const { connections } = usePlayground()
  const workspace = useWorkspace()
  const [conversation] = useState(
    () =>
      new Conversation({
        session: connections
          .at(backendUrl)
          .backend(run.protocol)
          .session(crypto.randomUUID(), {
            token: () => undefined,
          }),
        saved: { chunks: run.log },
      }),
  )
  // The log of a run that is under way still grows.
  useEffect(() => conversation.absorb(run.log), [conversation, run.log])
  return (
    <WorkspaceContext value={{ ...workspace, info: undefined, conversation }}>
      <ShownContext value={{ conversation, isPlain: false }}>
        <TracePanel />
      </ShownContext>
    </WorkspaceContext>
  )
}

export default function Journeys() {
  const { layout } = usePlayground()
  // A run's turn means nothing to the chat's Trace tab.
  useEffect(() => () => layout.setState({ traced: undefined }), [layout])
  return <JourneysView Trace={RunTrace} />
}
