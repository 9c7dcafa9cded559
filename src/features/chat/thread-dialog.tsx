import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { hasCode } from '#core/errors.ts'
import { originOf, sessionOf } from '#state/conversations.ts'
import type { ThreadInfo } from '#state/database.ts'
import { setDraft } from '#state/drafts.ts'
import { navigate, route } from '#state/route.ts'
import { forgetThread, updateThread } from '#state/threads.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { RenameForm } from '#ui/rename-form.tsx'

async function rename(info: ThreadInfo, title: string) {
  await updateThread(info.id, { title, renamed: true })
  // The title that the user sees is the one kept here, so the backend's copy is a courtesy.
  if (info.started)
    void sessionOf(originOf(info))
      .rename(title)
      .catch(() => undefined)
}

async function remove(info: ThreadInfo, { onlyHere }: { onlyHere: boolean }) {
  // Even a thread whose first answer was lost may exist on the backend.
  if (!onlyHere) {
    await sessionOf(originOf(info))
      .delete()
      .catch((error) => {
        if (!hasCode(error, 'signed-out', 'thread-gone', 'no-route')) throw error
      })
  }
  if (route.getState().thread === info.id) navigate({ thread: undefined }, { replace: true })
  setDraft(info.id, '')
  await forgetThread(info.id)
}

export function ThreadDialog({ info, onClose }: { info: ThreadInfo; onClose(): void }) {
  const [isConfirming, setConfirming] = useState(false)
  const removal = useMutation({
    mutationFn: (options: { onlyHere: boolean }) => remove(info, options),
    onSuccess: onClose,
  })

  return (
    <Dialog title="Thread" description="Rename it, or delete it." onClose={onClose}>
      <RenameForm
        label="Title"
        initial={info.title}
        canDelete={!isConfirming}
        onRename={(title) => void rename(info, title).then(onClose)}
        onDelete={() => setConfirming(true)}
      />
      {isConfirming && !removal.error && (
        <Notice
          tone="warn"
          title="Delete this thread here and on the backend?"
          actions={
            <Button busy={removal.isPending} onClick={() => removal.mutate({ onlyHere: false })}>
              Delete for good
            </Button>
          }
        >
          This cannot be undone. Transactions that were sent stay sent.
        </Notice>
      )}
      {removal.error && (
        <ErrorNotice
          error={removal.error}
          actions={
            <Button onClick={() => removal.mutate({ onlyHere: true })}>
              Delete from this browser only
            </Button>
          }
        />
      )}
    </Dialog>
  )
}
