import { useStore } from 'zustand'
import { hasCode } from '#core/errors.ts'
import { drafts, newThreadDraft, restoreDraft } from '#state/drafts.ts'
import { openDialog } from '#state/layout.ts'
import { navigate, route } from '#state/route.ts'
import { sends } from '#state/send-message.ts'
import { useConversation, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

/** Says when the thread on screen is cut off from its backend, for now or for good. */
export function LinkNotice() {
  const { info } = useWorkspace()
  const link = useConversation((state) => state.link)
  const hasSendError = useStore(sends, (all) => typeof all[info?.id ?? ''] === 'object')
  const isUnconfirmed = useConversation(({ outgoing }) => outgoing?.state === 'unconfirmed')

  const isMissing = useStore(route, ({ thread }) => thread !== undefined) && !info
  if (isMissing) {
    return (
      <Notice title="That thread is not in this browser">
        Threads are kept where they were started. A message here begins a new one.
      </Notice>
    )
  }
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

  function startOver() {
    const draft = drafts.getState()[info?.id ?? '']
    if (draft) restoreDraft(newThreadDraft, draft)
    navigate({ thread: undefined })
  }
  return (
    <ErrorNotice
      error={link.error}
      actions={
        <>
          <Button onClick={startOver}>Start a new thread</Button>
          {!hasCode(link.error, 'thread-gone') && (
            <Button variant="ghost" onClick={() => openDialog('connection')}>
              Sign-in and key
            </Button>
          )}
        </>
      }
    />
  )
}
