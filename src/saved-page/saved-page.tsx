import { clsx } from 'clsx'
import { useState } from 'react'
import { Player } from '#core/backend/replay/player.ts'
import type { Recording } from '#core/thread/recording/recording.ts'
import { Transcript } from '#features/chat/transcript.tsx'
import { PlayerBar } from '#features/demo/player-bar.tsx'
import { RecordingHeading } from '#features/demo/recording-heading.tsx'
import { ReplayProvider } from '#features/demo/replay-provider.tsx'
import { RecordedCards } from '#features/transactions/recorded-cards.tsx'
import { Boundary } from '#ui/boundary.tsx'

/** Nobody is there to say which tab to press, so a phone shows the card under the chat. */
export function SavedPage({ recording }: { recording: Recording }) {
  const [player] = useState(() => new Player(recording))
  const hasCards = recording.frames.some(({ events }) =>
    events.some(({ type }) => type === 'staged' || type === 'step'),
  )
  return (
    <div className="flex h-dvh flex-col overflow-hidden">
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
        <RecordingHeading recording={recording} />
      </header>
      <ReplayProvider recording={recording} player={player} isPlain>
        <main className="flex min-h-0 flex-1 max-lg:flex-col">
          <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-surface">
            <h2 className="sr-only">Chat</h2>
            <Boundary>
              <Transcript />
            </Boundary>
          </div>
          {hasCards && (
            <div
              className={clsx(
                'flex min-h-0 flex-col lg:w-[clamp(22rem,38vw,34rem)] lg:border-l',
                'max-lg:h-1/2 max-lg:border-t max-lg:not-has-[article,[role=alert]]:hidden',
              )}
            >
              <h2 className="eyebrow px-4 pt-3 max-lg:sr-only">Transactions</h2>
              <Boundary>
                <RecordedCards recording={recording} />
              </Boundary>
            </div>
          )}
        </main>
        <PlayerBar player={player} />
      </ReplayProvider>
    </div>
  )
}
