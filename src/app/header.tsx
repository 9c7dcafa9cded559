import { X } from 'lucide-react'
import { useStore } from 'zustand'
import { ConnectionButton } from '#features/connection/connection-button.tsx'
import { WalletButton } from '#features/wallet/wallet-button.tsx'
import { storageProblem } from '#state/storage-problem.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { ThemeButton } from './theme-button.tsx'

export function Header() {
  const problem = useStore(storageProblem)
  return (
    <header className="shrink-0 border-b">
      <div className="flex h-12 items-center gap-2 px-3">
        <img src="./icon.svg" alt="" className="ml-1 size-6" />
        <h1 className="mr-3 whitespace-nowrap font-semibold text-base tracking-tight max-md:sr-only">
          Aomi Playground
        </h1>
        <ConnectionButton />
        <span className="flex-1" />
        <ThemeButton />
        <WalletButton />
      </div>
      {problem && (
        <div className="px-3 pb-3">
          <ErrorNotice
            error={problem}
            actions={
              <Button icon={X} onClick={() => storageProblem.setState(undefined, true)}>
                Hide
              </Button>
            }
          />
        </div>
      )}
    </header>
  )
}
