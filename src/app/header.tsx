import { useStore } from 'zustand'
import { ConnectionButton } from '#features/connection/connection-button.tsx'
import { WalletButton } from '#features/wallet/wallet-button.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { ErrorNotice, HideButton } from '#ui/notice.tsx'
import { MoreMenu } from './more-menu.tsx'
import { ThemeButton } from './theme-button.tsx'
import { ViewLinks } from './view-links.tsx'

export function Header() {
  const { storage } = usePlayground()
  const problem = useStore(storage.problem)
  const hide = () => storage.problem.setState(undefined, true)
  return (
    <header className="shrink-0 border-b">
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 px-3 sm:grid-cols-[minmax(0,1fr)_auto_1fr]">
        <div className="flex h-12 min-w-0 items-center gap-2">
          <img src="./icon.svg" alt="" className="ml-1 size-6 max-[26rem]:hidden" />
          <h1 className="mr-3 whitespace-nowrap font-semibold text-base tracking-tight max-md:sr-only">
            Aomi Playground
          </h1>
          <ConnectionButton />
        </div>
        <div className="max-sm:order-last max-sm:col-span-2">
          <ViewLinks />
        </div>
        <div className="flex items-center justify-end gap-2">
          <ThemeButton />
          <WalletButton />
          <MoreMenu />
        </div>
      </div>
      {problem && (
        <div className="px-3 pb-3">
          <ErrorNotice error={problem} actions={<HideButton onClick={hide} />} />
        </div>
      )}
    </header>
  )
}
