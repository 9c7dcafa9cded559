import { ArrowLeftRight, MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { useStore } from 'zustand'
import { WaitingBanner } from '#features/transactions/waiting-banner.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { Boundary } from '#ui/boundary.tsx'
import { PaneTabs, paneClass } from '#ui/pane-tabs.tsx'

const panes = [
  { pane: 'chat', name: 'Chat', Icon: MessageSquare },
  { pane: 'inspect', name: 'Transactions', Icon: ArrowLeftRight },
] as const

/** The two panes of a demo: the chat, and what stands beside it. */
export function Stage({
  chat,
  aside,
  children,
}: {
  chat: ReactNode
  aside: ReactNode
  children?: ReactNode
}) {
  const { layout } = usePlayground()
  const open = useStore(layout, ({ pane }): 'chat' | 'inspect' =>
    pane === 'inspect' ? pane : 'chat',
  )
  return (
    <>
      <main className="grid min-h-0 flex-1 grid-cols-1 lg:grid-cols-[1fr_clamp(22rem,38vw,34rem)]">
        <div className={paneClass(open === 'chat', 'bg-surface')}>
          <Boundary>{chat}</Boundary>
        </div>
        <div className={paneClass(open === 'inspect', 'lg:border-l')}>
          <Boundary>{aside}</Boundary>
        </div>
      </main>
      {children}
      <PaneTabs panes={panes} open={open} onOpen={(pane) => layout.setState({ pane })}>
        <WaitingBanner />
      </PaneTabs>
    </>
  )
}
