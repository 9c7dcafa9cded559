import { createContext, use, useSyncExternalStore } from 'react'
import { useStore } from 'zustand'
import type { Playground } from './create-playground.ts'
import type { Place } from './wallet/chains.ts'

export const PlaygroundContext = createContext<Playground | undefined>(undefined)

export function usePlayground(): Playground {
  const playground = use(PlaygroundContext)
  if (!playground) throw new Error('There is no playground above this component.')
  return playground
}

/** A feature's own state, which is made on first use and lasts as long as the playground. */
export function usePart<Part>(create: (playground: Playground) => Part): Part {
  const playground = usePlayground()
  if (!playground.parts.has(create)) playground.parts.set(create, create(playground))
  return playground.parts.get(create) as Part
}

/** Reads something of a connection, and again whenever any connection changes. */
export function useConnected<Value>(read: () => Value): Value {
  return useSyncExternalStore(usePlayground().connections.subscribe, read)
}

export function useTarget() {
  return useStore(usePlayground().screen, ({ target }) => target)
}

export function useIsFork(place: Place): boolean {
  const { chains } = usePlayground()
  return useConnected(() => chains.isFork(place))
}

/** The thread on screen, or else the backend. For the header and dialogs, which may have no workspace. */
export function usePlace(): Place {
  const { thread, info } = useStore(usePlayground().screen)
  return info ?? { backendUrl: thread?.connection.url ?? '' }
}
