import { useStore } from 'zustand'
import { hasCode } from '#core/base/errors.ts'
import { isImported } from '#state/threads/imported-session.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Notice } from '#ui/notice.tsx'
import { AppQuestion } from './app-question.tsx'
import { ChatError } from './chat-error.tsx'

/** Says when the thread on screen is cut off from its backend, for now or for good. */
export function LinkNotice() {
  const { urlState, navigate, openDialog, threads } = usePlayground()
  const { info, thread, connection } = useWorkspace()
  const link = useConversation((state) => state.link)
  const hasSendError = useThread(({ error }) => !!error)
  const isUnconfirmed = useConversation(({ outgoing }) => outgoing?.state === 'unconfirmed')

  const isMissing = useStore(urlState, (at) => at.thread !== undefined) && !info
  const isDeleted = useStore(usePlayground().screen, (screen) => screen.isDeleted)
  if (isMissing && isDeleted)
    return <Notice title="That thread was deleted">A message here begins a new one.</Notice>
  if (isMissing) {
    return (
      <Notice title="That thread is not in this browser">
        Threads are kept where they were started. A message here begins a new one.
      </Notice>
    )
  }

  function startOver() {
    threads.newAt(connection, info?.app).restore(thread.store.getState().draft)
    navigate({ app: info?.app, thread: undefined })
  }
  if (isImported(info)) {
    return (
      <Notice
        title="This thread was imported, so it is read-only."
        actions={<Button onClick={startOver}>Start a new thread</Button>}
      />
    )
  }
  if (info && !info.app && link.state !== 'ended') return <AppQuestion info={info} />
  if (link.state === 'reconnecting' && !hasSendError) {
    return (
      <Notice tone="warn" role="alert" title={link.error.message}>
        Reconnecting. Your thread and your draft are safe.
      </Notice>
    )
  }
  if (link.state !== 'ended' && isUnconfirmed && !hasSendError) {
    return (
      <Notice tone="warn" role="alert" title="Your last message may not have arrived.">
        Send it again unchanged, and it will not run twice.
      </Notice>
    )
  }
  if (link.state !== 'ended') return null
  const canSignInAgain =
    hasCode(link.error, 'signed-out') && info && connection.credentialOf(info.ownerId).wallet?.()

  return (
    <ChatError
      error={link.error}
      actions={
        <>
          {canSignInAgain && (
            <Button onClick={() => openDialog('connection')}>Sign in again</Button>
          )}
          <Button variant={canSignInAgain ? 'ghost' : 'secondary'} onClick={startOver}>
            Start a new thread
          </Button>
          {!canSignInAgain && !hasCode(link.error, 'thread-gone') && (
            <Button variant="ghost" onClick={() => openDialog('connection')}>
              Sign-in and key
            </Button>
          )}
        </>
      }
    />
  )
}
