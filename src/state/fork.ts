import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import { forkHeader } from '#core/sandbox-info.ts'
import { sandbox } from './sandbox.ts'

/** Where a request comes from: a backend, or a thread or commit record of one. */
export interface Place {
  backendUrl: string
  /** It has been on a fork. That outlasts the fork, since its requests bear a real chain's id. */
  fork?: boolean | undefined
}

/** The backends that this page has seen on a fork, by origin. */
const forked = createStore<Record<string, true>>(() =>
  sandbox?.chain.fork ? { [new URL(sandbox.backendUrl).origin]: true } : {},
)

/** `playground.json` knows nothing of a later launch, or of another playground's sandbox. */
export function noteFork(url: string, { headers }: Response): void {
  if (headers.has(forkHeader)) forked.setState({ [new URL(url).origin]: true })
}

export function isFork({ backendUrl, fork }: Place): boolean {
  const isAt = (origin: string) => `${backendUrl}/`.startsWith(`${origin}/`)
  return fork === true || Object.keys(forked.getState()).some(isAt)
}

export function useIsFork(place: Place): boolean {
  return useStore(forked, () => isFork(place))
}

/** What is stored with a thread or a record. */
export function forkMark(place: Place): { fork?: true } {
  return isFork(place) ? { fork: true } : {}
}

/** The fork that runs beside this page, if it is this place's chain. */
export function runningFork({ backendUrl }: Place) {
  return sandbox?.chain.fork && backendUrl === sandbox.backendUrl ? sandbox.chain : undefined
}
