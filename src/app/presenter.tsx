import { Chat } from '#features/chat/chat.tsx'
import { AppKeyForm } from '#features/connection/app-key-form.tsx'
import { ScriptBar } from '#features/demo/script-bar.tsx'
import { TransactionsPanel } from '#features/transactions/transactions-panel.tsx'
import { WalletButton } from '#features/wallet/wallet-button.tsx'
import { WalletOffer } from '#features/wallet/wallet-offer.tsx'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { PresentButton } from './present-button.tsx'
import { Stage } from './stage.tsx'

export default function Presenter() {
  const { connection } = useWorkspace()
  const { name, descriptor, guide } = useSelectedApp()
  return (
    <>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">
        <h1 className="truncate font-semibold text-base">{descriptor?.label ?? name}</h1>
        {connection.sandbox && !guide?.plugin && (
          <Badge className="max-sm:hidden">Scripted agent</Badge>
        )}
        <span className="flex-1" />
        <PresentButton />
        <WalletButton />
      </header>
      <Stage
        chat={
          <>
            <h2 className="sr-only">Chat</h2>
            <Chat
              notices={
                <>
                  <WalletOffer />
                  <ScriptBar />
                  <AppKeyForm />
                </>
              }
            />
          </>
        }
        aside={
          <>
            <h2 className="eyebrow px-4 pt-3 max-lg:sr-only">Transactions</h2>
            <TransactionsPanel />
          </>
        }
      />
    </>
  )
}
