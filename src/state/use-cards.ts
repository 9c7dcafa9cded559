import { use, useMemo } from 'react'
import { useConnection } from 'wagmi'
import { barred, type Card, cardsOf } from '#core/thread/cards.ts'
import { useShown } from './shown.ts'
import { isImported } from './threads/imported-session.ts'
import { usePlayground } from './use-playground.ts'
import { framedAdvice, framedReason } from './wallet/wallet.ts'
import { useCardTables, useConversation, WorkspaceContext } from './workspace.ts'

/** Why no request of the thread on screen can be signed. A recording shows things as they stood. */
function useBar(): string | undefined {
  const { wallet } = usePlayground()
  const ending = useConversation(({ link }) => link.state === 'ended' && link.error.message)
  const info = use(WorkspaceContext)?.info
  if (useShown().recording) return undefined
  if (isImported(info)) return 'It is part of an imported thread, which is read-only.'
  if (ending) return `This thread has ended, so the backend will not release it. ${ending}`
  return wallet.isFramed() ? `${framedReason} ${framedAdvice}` : undefined
}

export function useCards(): Card[] {
  const { address } = useConnection()
  const bar = useBar()
  const tables = useCardTables()
  return useMemo(
    () => cardsOf(tables, address).map((card) => (bar ? barred(card, bar) : card)),
    [tables, address, bar],
  )
}
