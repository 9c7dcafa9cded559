import type { Environment } from './environment.ts'

/** How this tab gets along with the others. */
export function createTabs({ locks, channel }: Environment) {
  /** Runs `work` once no other tab is running any under this name. Committing has a stricter lock. */
  async function withLock<Result>(
    name: string,
    work: () => Promise<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    // A browser that blocks site data denies locks too. Its tabs then share no thread to guard.
    const hasLocks = await locks.query().catch(() => undefined)
    return hasLocks
      ? locks.request(`aomi-playground:${name}`, signal ? { signal } : {}, work)
      : work()
  }

  return {
    withLock,

    /** Takes whichever of these names is free first, and keeps it until the signal aborts. */
    hold(names: string[], signal: AbortSignal, onHeld: () => void): void {
      const found = new AbortController()
      const waiting = AbortSignal.any([signal, found.signal])
      async function keep() {
        if (waiting.aborted) return
        found.abort()
        const released = new Promise((resolve) => signal.addEventListener('abort', resolve))
        onHeld()
        await released
      }
      for (const name of names) withLock(name, keep, waiting).catch(() => undefined)
    },

    /** Hears what other tabs say on a topic. Returns the way to tell them. */
    join<Message>(topic: string, hear: (message: Message) => void) {
      const joined = channel(`aomi-playground:${topic}`)
      joined.onmessage = ({ data }) => hear(data)
      return (message: Message) => joined.postMessage(message)
    },
  }
}

export type Tabs = ReturnType<typeof createTabs>

/** All tabs share six connections to a host, and each stream holds one. The rest poll. */
export const streamSlots = ['stream:1', 'stream:2', 'stream:3']
