import { refusingSession } from '#core/thread/session.ts'
import { PlaygroundError } from '../../base/errors.ts'
import type { LiveText } from '../../thread/events.ts'
import type { Recording } from '../../thread/recording/recording.ts'
import type { Follower } from '../../thread/session.ts'
import { readApps } from '../apps.ts'
import type { Backend } from '../backend.ts'
import type { Player } from './player.ts'

function refuse(): never {
  throw new PlaygroundError('unsupported', 'This is a recording.', {
    hint: 'Nothing in it can be sent or signed. Connect to a backend for that.',
  })
}

/** Live text is not recorded, so the reply that comes next is typed out over the pause before it. */
function typedSoFar({ scenes, store }: Player): LiveText | undefined {
  const { time, shown } = store.getState()
  const [from, next] = [scenes[shown - 1]?.at ?? 0, scenes[shown]]
  const [message] = next?.events.filter(({ type }) => type === 'message' || type === 'tool') ?? []
  if (!next || message?.type !== 'message' || message.sender !== 'agent' || !message.turnId)
    return undefined
  const length = Math.floor((message.text.length * (time - from)) / (next.at - from))
  const { key, turnId } = message
  return length > 0
    ? { key, turnId, revision: length, text: message.text.slice(0, length) }
    : undefined
}

/** Delivers what the player has reached, for as long as it only moves forward. */
function follow(player: Player, { signal, onPage, onLiveText, onLink }: Follower): Promise<void> {
  const { take } = player.store.getState()
  let delivered = 0
  function catchUp() {
    const state = player.store.getState()
    if (state.take !== take) return
    const scenes = player.scenes.slice(delivered, state.shown)
    delivered = state.shown
    if (scenes.length > 0) onPage({ events: scenes.flatMap(({ events }) => events) })
    const liveText = typedSoFar(player)
    if (liveText) onLiveText(liveText)
  }
  onLink({ state: 'shared' })
  catchUp()
  const unsubscribe = player.store.subscribe(catchUp)
  return new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve())).then(
    unsubscribe,
  )
}

/** A recording as one more backend. It grants no attempt, so no wallet can open for it. */
export function createReplayBackend(recording: Recording, player: Player): Backend {
  const session = { ...refusingSession(refuse), follow: (to: Follower) => follow(player, to) }
  return {
    url: 'recording:',
    protocol: recording.protocol,
    abilities: {
      signIn: false,
      listsApps: false,
      auto: false,
      reportNeedsToken: false,
      defaultApp: recording.app,
    },
    listApps: async () => readApps([recording.app]),
    listModels: async () => [],
    signInAsGuest: async () => refuse(),
    session: () => session,
  }
}
