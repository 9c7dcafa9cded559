import { sleep } from '#core/base/sleep.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import type { Connection } from '../connections/connection.ts'
import type { ThreadInfo } from '../storage/database.ts'
import { streamSlots } from '../tabs.ts'
import type { ThreadParts } from './threads.ts'

/** An answer, or the turn that follows an outcome, may trail the state that announces it. */
const lingerMs = 10_000
/** A free slot is granted within this, which saves a poll before the stream. */
const slotWaitMs = 30

interface Followed {
  info(): ThreadInfo
  connection: Connection
  open(): Promise<Conversation>
  resume(conversation: Conversation): Promise<void>
}

/** Runs `start` anew whenever its key changes, and not at all while there is none. */
function keyed(start: (signal: AbortSignal) => void) {
  let current: { key: unknown; stop: AbortController } | undefined
  return (key: string | boolean) => {
    if (key === (current?.key ?? false)) return
    current?.stop.abort()
    current = key ? { key, stop: new AbortController() } : undefined
    if (current) start(current.stop.signal)
  }
}

/** A thread is followed where it is on screen, and by one tab for as long as it runs off screen. */
export function createFollowing(
  { info, connection, open, resume }: Followed,
  { environment, storage, tabs, connections }: ThreadParts,
) {
  let isShown = false
  let wasRunning = false
  let lingerUntil = 0

  /** A lock that is asked for while it is wanted. */
  function claim(names: string[]) {
    let held: AbortSignal | undefined
    const want = keyed((signal) =>
      tabs.hold(names, signal, () => {
        held = signal
        reconsider()
      }),
    )
    return { want, isHeld: () => held?.aborted === false }
  }
  const duty = claim([`follow:${info().id}`])
  const slot = claim(streamSlots)

  const attend = keyed(() => void open().then(resume))
  const follow = keyed(async (signal) => {
    const conversation = await open()
    if (isShown && !slot.isHeld()) await sleep(slotWaitMs, signal)
    if (!signal.aborted) await conversation.follow(signal, slot.isHeld)
  })

  /** Starts or stops whatever no longer fits how things stand. */
  function reconsider(): void {
    const { id, activity, started, ownerId, target } = info()
    const isRunning = activity === 'running'
    if (wasRunning && !isRunning) {
      lingerUntil = Date.now() + lingerMs
      void sleep(lingerMs + 50, environment.signal).then(reconsider)
    }
    wasRunning = isRunning
    const exists = storage.threads.getState().has(id) && !environment.signal?.aborted
    const mayReach = connections.isTrusted(connection.url)
    const isWanted = exists && mayReach && (isShown || isRunning || Date.now() < lingerUntil)
    duty.want(isWanted)
    slot.want(isWanted && isShown && !environment.page.document.hidden)
    const isOurs = isWanted && (isShown || duty.isHeld())
    attend(isOurs)
    // A new token or key starts it anew.
    const access = [connection.credentialOf(ownerId).token(), connection.keyFor(target ?? {})]
    follow(isOurs && started && JSON.stringify(access))
  }

  return {
    reconsider,
    show() {
      isShown = true
      reconsider()
      return () => {
        isShown = false
        reconsider()
      }
    },
  }
}
