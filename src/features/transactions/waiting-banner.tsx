import { ArrowLeftRight, ChevronRight } from 'lucide-react'
import { useStore } from 'zustand'
import { isLive } from '#core/thread/cards.ts'
import { useCards } from '#state/use-cards.ts'
import { usePlayground } from '#state/use-playground.ts'

/** Keeps a waiting transaction in sight on a narrow screen, where the panes are tabs. */
export function WaitingBanner() {
  const { layout, inspect } = usePlayground()
  const waiting = useCards().filter(isLive)
  const { tab, pane } = useStore(layout)
  if (waiting.length === 0 || (tab === 'transactions' && pane === 'inspect')) return null
  return (
    <button
      type="button"
      onClick={() => inspect('transactions')}
      className="flex h-10 w-full shrink-0 items-center gap-2 border-t bg-accent-soft px-4 font-medium text-accent lg:hidden"
    >
      <ArrowLeftRight />
      {waiting.length === 1
        ? 'A transaction is waiting'
        : `${waiting.length} transactions are waiting`}
      <span className="ml-auto">Review</span>
      <ChevronRight />
    </button>
  )
}
