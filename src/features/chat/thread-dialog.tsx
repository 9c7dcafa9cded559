import { useMutation } from '@tanstack/react-query'
import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { hasCode } from '#core/errors.ts'
import { originOf, sessionOf } from '#state/conversations.ts'
import type { ThreadInfo } from '#state/database.ts'
import { setDraft } from '#state/drafts.ts'
import { navigate, route } from '#state/route.ts'
import { forgetThread, updateThread } from '#state/threads.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Field } from '#ui/field.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'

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
  const [title, setTitle] = useState(info.title)
  const [isConfirming, setConfirming] = useState(false)
  const removal = useMutation({
    mutationFn: (options: { onlyHere: boolean }) => remove(info, options),
    onSuccess: onClose,
  })

  return (
    <Dialog title="Thread" description="Rename it, or delete it." onClose={onClose}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault()
          void rename(info, title.trim()).then(onClose)
        }}
      >
        <Field
          label="Title"
          value={title}
          maxLength={200}
          onChange={(event) => setTitle(event.target.value)}
        />
        <div className="flex justify-between gap-2">
          <Button icon={Trash2} disabled={isConfirming} onClick={() => setConfirming(true)}>
            Delete
          </Button>
          <Button type="submit" variant="primary" disabled={!title.trim()}>
            Rename
          </Button>
        </div>
      </form>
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
