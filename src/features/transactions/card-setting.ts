import { type ComponentType, createContext, use } from 'react'
import type { Chain } from 'viem'
import type { Intent } from '#core/evm/decode/intent.ts'
import type { NetworkPrompt } from '#core/review/card-notes.ts'
import type { Payload } from '#core/thread/request.ts'

/** What differs, deep inside a card, between a live thread and a recording. */
interface CardSetting {
  isFork: boolean
  prompts?: readonly NetworkPrompt[]
  explorersOf(chainId: number): Chain['blockExplorers']
  /** Offers to read a step with the user's own ABI or descriptor. */
  PasteLink?: ComponentType<{ payload: Payload; intents: Intent[] }>
}

export const CardSettingContext = createContext<CardSetting>({
  isFork: false,
  explorersOf: () => undefined,
})

export const useCardSetting = () => use(CardSettingContext)
