import { LayoutGrid, MessageSquare, PanelRight } from 'lucide-react'
import { useStore } from 'zustand'
import { AppAvailability } from '#features/apps/app-availability.tsx'
import { AppHeader } from '#features/apps/app-header.tsx'
import { AppList } from '#features/apps/app-list.tsx'
import { Chat } from '#features/chat/chat.tsx'
import { ThreadList } from '#features/chat/thread-list.tsx'
import { PrivateAppOffer } from '#features/connection/private-app-offer.tsx'
import { IdentityBadge, SignInOffer } from '#features/connection/sign-in.tsx'
import { ShareButton } from '#features/demo/share-button.tsx'
import { SaveAsJourney } from '#features/journeys/save-as-journey.tsx'
import { ThreadsElsewhere } from '#features/storage/threads-elsewhere.tsx'
import { WaitingBanner } from '#features/transactions/waiting-banner.tsx'
import { WalletOffer } from '#features/wallet/wallet-offer.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { PaneTabs, paneClass } from '#ui/pane-tabs.tsx'
import { Inspector } from './inspector.tsx'

const panes = [
  { pane: 'browse', name: 'Apps', Icon: LayoutGrid },
  { pane: 'chat', name: 'Chat', Icon: MessageSquare },
  { pane: 'inspect', name: 'Inspect', Icon: PanelRight },
] as const

/** Three panes side by side, which become tabs on a narrow screen. */
export function Panes() {
  const { layout } = usePlayground()
  const { connection, backend } = useWorkspace()
  const open = useStore(layout, ({ pane }) => pane)
  return (
    <>
      <main className="grid min-h-0 flex-1 grid-cols-1 lg:grid-cols-[15.5rem_1fr_clamp(22rem,31vw,32rem)]">
        <div className={paneClass(open === 'browse', 'lg:border-r')}>
          <Boundary>
            <AppList />
            <ThreadList />
            <ThreadsElsewhere here={connection.url} />
          </Boundary>
        </div>
        <div className={paneClass(open === 'chat', 'bg-surface')}>
          <Boundary>
            <AppHeader>
              <SaveAsJourney />
              <ShareButton />
              {backend?.abilities.signIn && <IdentityBadge connection={connection} isInHeader />}
            </AppHeader>
            <Chat
              notices={
                <>
                  <AppAvailability />
                  <PrivateAppOffer />
                  <SignInOffer />
                  <WalletOffer />
                </>
              }
            />
          </Boundary>
        </div>
        <div className={paneClass(open === 'inspect', 'lg:border-l')}>
          <Inspector />
        </div>
      </main>
      <PaneTabs panes={panes} open={open} onOpen={(pane) => layout.setState({ pane })}>
        <WaitingBanner />
      </PaneTabs>
    </>
  )
}
