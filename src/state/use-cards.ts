import { useMemo } from 'react'
import { useConnection } from 'wagmi'
import { useShallow } from 'zustand/react/shallow'
import { type Card, cardsOf } from '#core/transactions/cards.ts'
import { useConversation } from './workspace.ts'

export function useCards(): Card[] {
  const { address } = useConnection()
  const tables = useConversation(
    useShallow(({ thread: { staged, steps, simulations, outcomes } }) => ({
      staged,
      steps,
      simulations,
      outcomes,
    })),
  )
  return useMemo(() => cardsOf(tables, address), [tables, address])
}
