import type { Deck } from './deck.ts'

/** A tab that closes in the middle of a run leaves its deck open. */
const abandonedAfterMs = 3_600_000

/** The decks of the runs under way, by thread id. */
export function createDecks() {
  const open = new Map<string, { deck: Deck; timer: NodeJS.Timeout }>()

  async function close(threadId: string): Promise<Deck | undefined> {
    const { deck, timer } = open.get(threadId) ?? {}
    open.delete(threadId)
    clearTimeout(timer)
    await deck?.close()
    return deck
  }

  return {
    of: (threadId: string) => open.get(threadId)?.deck,
    add(threadId: string, deck: Deck) {
      const abandon = () => close(threadId).catch(() => undefined)
      open.set(threadId, { deck, timer: setTimeout(abandon, abandonedAfterMs).unref() })
    },
    close,
    async stop() {
      await Promise.allSettled([...open.keys()].map(close))
    },
  }
}
