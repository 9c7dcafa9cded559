import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, Download } from 'lucide-react'
import { type ReactNode, useMemo, useState } from 'react'
import { Player } from '#core/backend/replay/player.ts'
import { createReplayBackend } from '#core/backend/replay/replay-backend.ts'
import type { Recording } from '#core/thread/recording/recording.ts'
import { Transcript } from '#features/chat/transcript.tsx'
import { PlayerBar } from '#features/demo/player-bar.tsx'
import { RecordingHeading } from '#features/demo/recording-heading.tsx'
import { recordingQuery } from '#features/demo/recordings.ts'
import { ReplayProvider } from '#features/demo/replay-provider.tsx'
import { useSavePage } from '#features/demo/use-save-page.ts'
import { RecordedCards } from '#features/transactions/recorded-cards.tsx'
import { useShown } from '#state/shown.ts'
import { usePlayground } from '#state/use-playground.ts'
import { WorkspaceContext } from '#state/workspace.ts'
import { Button, IconButton } from '#ui/button.tsx'
import { Loading } from '#ui/empty.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { Inspector } from './inspector.tsx'
import { PresentButton, usePresenting } from './present-button.tsx'
import { Stage } from './stage.tsx'
import { ThemeButton } from './theme-button.tsx'

/** The inspector's tabs ask what is on screen, which here is a backend that refuses everything. */
function ReplayWorkspace({
  recording,
  player,
  children,
}: {
  recording: Recording
  player: Player
  children: ReactNode
}) {
  const { connections, threads } = usePlayground()
  const { conversation } = useShown()
  const workspace = useMemo(() => {
    const backend = createReplayBackend(recording, player)
    const connection = connections.at(backend.url)
    return {
      backend,
      backendUrl: backend.url,
      app: recording.app,
      connection,
      thread: threads.newAt(connection),
      info: undefined,
      conversation,
    }
  }, [recording, player, conversation, connections, threads])
  return <WorkspaceContext value={workspace}>{children}</WorkspaceContext>
}

function Playing({ recording }: { recording: Recording }) {
  const [player] = useState(() => new Player(recording))
  const isPresenting = usePresenting()
  const cards = <RecordedCards recording={recording} />
  const cardsAlone = (
    <>
      <h2 className="eyebrow px-4 pt-3 max-lg:sr-only">Transactions</h2>
      {cards}
    </>
  )
  return (
    <ReplayProvider recording={recording} player={player} isPlain={isPresenting}>
      <ReplayWorkspace recording={recording} player={player}>
        <Stage
          chat={<Transcript />}
          aside={
            isPresenting ? (
              cardsAlone
            ) : (
              <Inspector only={['transactions', 'trace', 'checks']} cards={cards} />
            )
          }
        >
          <PlayerBar player={player} />
        </Stage>
      </ReplayWorkspace>
    </ReplayProvider>
  )
}

/** It mounts nothing that reaches a backend or a wallet. */
export default function Replay({ id }: { id: string }) {
  const { navigate, storage } = usePlayground()
  const { data: recording, error } = useQuery(recordingQuery(storage, id))
  const saving = useSavePage()
  const isPresenting = usePresenting()
  return (
    <>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-3">
        <IconButton
          label="Back to Demos"
          icon={ArrowLeft}
          onClick={() => navigate({ view: 'demos', recording: undefined, present: undefined })}
        />
        <RecordingHeading recording={recording} />
        <span className="flex-1" />
        {recording && !isPresenting && (
          <Button
            variant="ghost"
            icon={Download}
            className="px-2!"
            busy={saving.isPending}
            onClick={() => saving.mutate(recording)}
          >
            <span className="max-sm:sr-only">Save as web page</span>
          </Button>
        )}
        <ThemeButton />
        <PresentButton />
      </header>
      {saving.error && (
        <div className="border-b p-3">
          <ErrorNotice
            error={saving.error}
            actions={<Button onClick={saving.reset}>Dismiss</Button>}
          />
        </div>
      )}
      {recording ? (
        <Playing key={id} recording={recording} />
      ) : (
        <main className="m-auto max-w-md p-4">
          {error ? <ErrorNotice error={error} /> : <Loading>Opening the recording</Loading>}
        </main>
      )}
    </>
  )
}
