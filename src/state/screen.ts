import { createStore } from 'zustand/vanilla'
import type { Base } from './base.ts'
import type { Connections } from './connections/connections.ts'
import { type Target, targetOf } from './connections/target.ts'
import type { createLayout } from './layout.ts'
import type { ThreadInfo } from './storage/database.ts'
import type { OpenThread } from './threads/composer.ts'
import type { Threads } from './threads/threads.ts'
import type { createUrlState, UrlState } from './url-state.ts'

interface Screen {
  target: Target
  /** A saved thread, or the new one of an App. Absent until there is a trusted backend. */
  thread?: OpenThread | undefined
  info?: ThreadInfo | undefined
  /** The URL names a thread that was deleted while this page was open. */
  isDeleted?: boolean
}

type Parts = ReturnType<typeof createUrlState> &
  ReturnType<typeof createLayout> & { connections: Connections; threads: Threads }

/** What the URL stands for. Only this moves the user in answer to something that a thread did. */
export function createScreen(
  { settings, storage }: Base,
  { connections, threads, urlState, navigate, addBackStep, layout }: Parts,
) {
  const screen = createStore<Screen>(() => ({ target: { kind: 'none' } }))
  const seen = new Set<string>()
  const places = new Map<string, UrlState>()
  let shown: OpenThread | undefined
  let leave: (() => void) | undefined

  function show(thread: OpenThread | undefined) {
    if (thread === shown) return
    leave?.()
    shown = thread
    const stopTracing = thread?.store.subscribe(({ isSending }, before) => {
      if (isSending && !before.isSending) layout.setState({ traced: undefined })
    })
    const hide = thread?.show()
    leave = () => {
      stopTracing?.()
      hide?.()
    }
  }

  function update() {
    const { backend, app, thread: id = '', prompt, recording } = urlState.getState()
    const target = targetOf(backend ?? connections.localUrl, settings.getState().connections)
    const connection = target.kind === 'trusted' ? connections.at(target.url) : undefined
    const saved = storage.threads.getState().get(id)
    const info = !prompt && saved?.backendUrl === connection?.url ? saved : undefined
    const thread = info ? threads.of(info) : connection && threads.newAt(connection, app)
    if (info) seen.add(id)
    const isDeleted = !saved && seen.has(id)
    if (connection) places.set(connection.url, { app, thread: info?.id })
    const before = screen.getState()
    const isSame = JSON.stringify(target) === JSON.stringify(before.target)
    if (
      !isSame ||
      thread !== before.thread ||
      info !== before.info ||
      isDeleted !== before.isDeleted
    )
      screen.setState({ target: isSame ? before.target : target, thread, info, isDeleted })
    if (thread && prompt) {
      // A link's suggested prompt is filled in once, and never sent.
      thread.offer(prompt)
      navigate({ prompt: undefined, thread: undefined }, { replace: true })
    } else show(recording ? undefined : thread)
  }

  /** The backend that was chosen last goes into the URL, so that no other tab's choice changes it. */
  function arrive() {
    const latest = settings.getState().connections[0]?.url
    if (urlState.getState().backend || connections.localUrl || !latest) update()
    else navigate({ backend: latest }, { replace: true })
  }

  // A step cannot be taken out of the history, so it is added only once the thread is there to stay.
  threads.handovers.subscribe((handover) => {
    if (handover.from !== screen.getState().thread) return
    if ('to' in handover) navigate(handover.to, { replace: true })
    else addBackStep({ thread: undefined })
  })
  urlState.subscribe(arrive)
  settings.subscribe(update)
  storage.threads.subscribe(update)
  arrive()
  return {
    ...screen,
    /** Where the user last was on a backend. */
    placeAt(url: string): UrlState {
      const { app, thread } = places.get(url) ?? {}
      return { app, thread: storage.threads.getState().has(thread ?? '') ? thread : undefined }
    },
  }
}
