import { createStore } from 'zustand/vanilla'
import { recordingFetch } from '#core/backend/wire/recording-fetch.ts'
import type { Sensitive } from '#core/backend/wire/redactor.ts'
import { createWireLog } from '#core/backend/wire/wire-log.ts'
import { forkHeader } from '#core/base/sandbox-info.ts'
import type { Base } from '../base.ts'
import { createSandboxFetch } from './sandbox-fetch.ts'

interface Evidence {
  /** `refused`: only requests that need a preflight have failed, so a plain one proves nothing. */
  health?: 'up' | 'down' | 'refused'
  /** `playground.json` knows nothing of a later launch, or of another playground's sandbox. */
  isFork?: true
}

/** A gateway's way to say that the backend behind it is gone. */
const goneStatuses = [502, 504]
const lookEveryMs = 2000

/** Every request to a backend passes through here, and is evidence of how that backend stands. */
export function createTraffic(base: Base, known: () => Sensitive[]) {
  const { environment, queryClient, tabs } = base
  const { sandbox } = environment.localServices
  const log = createWireLog()
  const send = createSandboxFetch(base)
  const recorded = recordingFetch({
    log,
    known,
    pageOrigin: environment.page.location.origin,
    send,
  })
  const evidence = createStore<Record<string, Evidence>>(() =>
    sandbox?.chain.fork ? { [sandbox.backendUrl]: { isFork: true } } : {},
  )
  const at = (url: string) => evidence.getState()[url] ?? {}
  const note = (url: string, news: Evidence) =>
    evidence.setState({ [url]: { ...at(url), ...news } })

  const lookedAt = new Map<string, number>()

  /** Not too often, or a backend with one broken route would have two tabs set each other off. */
  function look(url: string) {
    if (Date.now() - (lookedAt.get(url) ?? 0) < lookEveryMs) return
    lookedAt.set(url, Date.now())
    const queryKey = ['backend', url, 'apps']
    void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false })
  }
  const tell = tabs.join('health', look)

  function noteHealth(url: string, isAnswered: boolean, isPlain: boolean) {
    const before = at(url).health
    if (isAnswered && isPlain && before === 'refused') return
    const failure = isPlain || before === 'down' ? 'down' : 'refused'
    const health = isAnswered ? 'up' : failure
    if (health === before) return
    note(url, { health })
    if (!before) return
    // This tab and the others look for themselves, which also tells an outage from a refusal.
    look(url)
    tell(url)
  }

  function fetchFor(url: string): typeof fetch {
    return async (input, init) => {
      // An opaque answer says nothing of whether the page may use the backend.
      if (init?.mode === 'no-cors') return recorded(input, init)
      const isPlain = [...new Headers(init?.headers)].length === 0
      const response = await recorded(input, init).catch((error) => {
        if (!init?.signal?.aborted) noteHealth(url, false, isPlain)
        else if (init.signal.reason?.name === 'TimeoutError') noteHealth(url, false, true)
        throw error
      })
      const isGone = goneStatuses.includes(response.status)
      noteHealth(url, !isGone, isPlain || isGone)
      if (response.headers.has(forkHeader) && !at(url).isFork) note(url, { isFork: true })
      return response
    }
  }

  return {
    log,
    send,
    evidence,
    fetchFor,
    isDown: (url: string) => (at(url).health ?? 'up') !== 'up',
    isFork: (url: string) =>
      Object.entries(evidence.getState()).some(
        ([seen, { isFork }]) => isFork && `${url}/`.startsWith(`${new URL(seen).origin}/`),
      ),
  }
}

export type Traffic = ReturnType<typeof createTraffic>
