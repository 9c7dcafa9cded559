import { createStore } from 'zustand/vanilla'
import { type AppTarget, resolveApp } from '#core/backend/apps.ts'
import type { TurnInput } from '#core/backend/backend.ts'
import { hasCode, type PlaygroundError, toPlaygroundError } from '#core/errors.ts'
import type { Conversation } from '#core/thread/conversation.ts'
import { appsQuery, connectTo, ensureIdentity } from './connection.ts'
import { openConversation } from './conversations.ts'
import type { ThreadInfo } from './database.ts'
import { drafts, newThreadDraft, restoreDraft, setDraft } from './drafts.ts'
import { layout } from './layout.ts'
import { queryClient } from './query-client.ts'
import { navigate, route } from './route.ts'
import { modelFor } from './sandbox.ts'
import { savedConnection } from './settings.ts'
import { forgetThread, newThreadId, saveThread, updateThread } from './threads.ts'
import { walletState } from './wallet/wagmi.ts'
import type { Workspace } from './workspace.ts'

/** By draft key: a send that is under way, or why the last one failed. */
export const sends = createStore<Record<string, 'sending' | PlaygroundError | undefined>>(
  () => ({}),
)

async function targetOf({ backendUrl, app }: Workspace): Promise<AppTarget> {
  const apps = await queryClient.ensureQueryData(appsQuery(backendUrl)).catch(() => [])
  return resolveApp(app, apps).target
}

function turnInput(backendUrl: string, app: AppTarget, text: string): TurnInput {
  const model = modelFor(backendUrl, app.name, savedConnection(backendUrl)?.model)
  return { text, app, model, wallet: walletState({ backendUrl }) }
}

function clearDraft(key: string, text: string) {
  if (drafts.getState()[key]?.trim() === text) setDraft(key, '')
}

/** If a message that we gave up on turns out to have arrived, its copy leaves the composer. */
function watchForArrival(threadId: string, conversation: Conversation) {
  const { outgoing } = conversation.state
  if (outgoing?.state !== 'unconfirmed') return
  const stop = conversation.store.subscribe((state) => {
    if (state.outgoing === outgoing) return
    stop()
    if (state.outgoing) return
    clearDraft(threadId, outgoing.text)
    sends.setState({ [threadId]: undefined })
  })
}

/** Waits for a delivery. On failure the text goes back to the thread's composer. */
async function settle(info: ThreadInfo, text: string, delivery: Promise<void>) {
  sends.setState({ [info.id]: 'sending' })
  try {
    await delivery
    await updateThread(info.id, { started: true, updatedAt: Date.now() })
    sends.setState({ [info.id]: undefined })
    return undefined
  } catch (caught) {
    const error = toPlaygroundError(caught)
    restoreDraft(info.id, text)
    sends.setState({ [info.id]: error })
    watchForArrival(info.id, await openConversation(info))
    return error
  }
}

async function startThread(workspace: Workspace, text: string, mayRenew: boolean): Promise<void> {
  const { backendUrl } = workspace
  const backend = await connectTo(backendUrl)
  // The default App's name depends on the protocol, which may only now be known.
  const app = workspace.isAppChosen ? workspace.app : backend.abilities.defaultApp
  const [identity, target] = await Promise.all([
    ensureIdentity(backend),
    targetOf({ ...workspace, app }),
  ])
  const info: ThreadInfo = {
    id: newThreadId(),
    backendUrl,
    protocol: backend.protocol,
    target,
    sessionId: crypto.randomUUID(),
    ownerId: identity.userId,
    app,
    title: text.replace(/\s+/g, ' ').slice(0, 80),
    started: false,
    updatedAt: Date.now(),
  }
  await saveThread(info)
  const conversation = await openConversation(info)
  const delivery = settle(info, text, conversation.send(turnInput(backendUrl, target, text)))
  clearDraft(newThreadDraft, text)
  // Whatever was typed during the sign-in goes along to the new thread.
  setDraft(info.id, drafts.getState()[newThreadDraft] ?? '')
  setDraft(newThreadDraft, '')
  sends.setState({ [newThreadDraft]: undefined })
  navigate({ app, thread: info.id })

  const error = await delivery
  if (!error || conversation.state.outgoing) return

  // The backend said no, so nothing started and there is no thread worth keeping.
  restoreDraft(newThreadDraft, drafts.getState()[info.id] ?? text)
  setDraft(info.id, '')
  if (route.getState().thread === info.id) navigate({ thread: undefined }, { replace: true })
  await forgetThread(info.id)
  // A wallet's sign-in is never quietly exchanged for a guest's.
  if (!mayRenew || identity.address || !hasCode(error, 'signed-out')) throw error
  sends.setState({ [newThreadDraft]: 'sending' })
  await startThread(workspace, text, false)
}

/** Never rejects: a failure lands in `sends`, and the text back in the composer. */
export async function sendMessage(workspace: Workspace, typed: string): Promise<void> {
  const { info } = workspace
  const key = info?.id ?? newThreadDraft
  const text = typed.trim()
  if (!text || sends.getState()[key] === 'sending') return
  sends.setState({ [key]: 'sending' })
  // The trace goes back to following the latest turn.
  layout.setState({ traced: undefined })

  if (!info) {
    return startThread(workspace, text, true).catch((error) => {
      if (!drafts.getState()[key]?.includes(text)) restoreDraft(key, text)
      sends.setState({ [key]: toPlaygroundError(error) })
    })
  }
  const conversation = await openConversation(info)
  const target = info.target ?? (await targetOf(workspace))
  const delivery = conversation.send(turnInput(info.backendUrl, target, text))
  clearDraft(key, text)
  if (!info.app) void updateThread(info.id, { app: workspace.app, target })
  await settle(info, text, delivery)
}

/** Finishes a send that a reload cut short. */
export async function resumeSend(info: ThreadInfo, conversation: Conversation): Promise<void> {
  const { outgoing, thread } = conversation.state
  if (sends.getState()[info.id]) return
  // The reload may have come between the backend's answer and our note of it.
  const wasAccepted = outgoing?.state === 'accepted' || thread.turns.size > 0
  if (wasAccepted && !info.started) await updateThread(info.id, { started: true })
  if (outgoing?.state === 'sending') await settle(info, outgoing.text, conversation.resume())
  else watchForArrival(info.id, conversation)
}
