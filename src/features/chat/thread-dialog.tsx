import { useMutation } from '@tanstack/react-query'
import type { ThreadInfo } from '#state/storage/database.ts'
import { isImported } from '#state/threads/imported-session.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice, Notice } from '#ui/notice.tsx'
import { RenameForm } from '#ui/rename-form.tsx'
import { focusComposer } from './focus-composer.ts'

export function ThreadDialog({ info, onClose }: { info: ThreadInfo; onClose(): void }) {
  const { urlState, navigate, threads } = usePlayground()
  const thread = threads.of(info)
  const removal = useMutation({
    async mutationFn({ onlyHere }: { onlyHere: boolean }) {
      if (!onlyHere) await thread.deleteOnBackend()
      if (urlState.getState().thread === info.id) navigate({ thread: undefined }, { replace: true })
      await thread.forget()
    },
    onSuccess: onClose,
  })

  return (
    <Dialog
      title="Thread"
      description="Rename it, or delete it."
      onClose={onClose}
      onOpenerGone={focusComposer}
    >
      <RenameForm
        label="Title"
        initial={info.title}
        onRename={(title) => void thread.rename(title).then(onClose)}
      >
        {!removal.error && (
          <Notice
            tone="warn"
            title={`Delete this thread ${isImported(info) ? 'from this browser' : 'here and on the backend'}?`}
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
      </RenameForm>
    </Dialog>
  )
}
