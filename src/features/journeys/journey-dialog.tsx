import type { ListedJourney } from '#state/journeys.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Notice } from '#ui/notice.tsx'
import { RenameForm } from '#ui/rename-form.tsx'
import { useRunChoices } from './run-choices.ts'
import { forgetRuns } from './run-history.ts'
import { useRound } from './use-round.ts'

export function JourneyDialog({ listed, onClose }: { listed: ListedJourney; onClose(): void }) {
  const { storage } = usePlayground()
  const isQueued = useRound().waiting.includes(listed.id)
  const { textWithApp } = useRunChoices()

  function remove() {
    onClose()
    void storage.journeys.delete(listed.id)
    void forgetRuns(storage, listed.id)
  }

  return (
    <Dialog
      title="Journey"
      description={
        isQueued
          ? 'Rename it. It can be deleted once its runs have ended.'
          : 'Rename it, or delete it.'
      }
      onClose={onClose}
    >
      <RenameForm
        label="Name"
        initial={listed.name}
        canDelete={!isQueued}
        onRename={(name) => {
          // The old name may be all that says which App it is for.
          void storage.journeys.update(listed.id, { name, text: textWithApp(listed) })
          onClose()
        }}
      >
        <Notice
          tone="warn"
          title="Delete this journey and its runs?"
          actions={<Button onClick={remove}>Delete for good</Button>}
        >
          This cannot be undone. Download it first to keep a copy.
        </Notice>
      </RenameForm>
    </Dialog>
  )
}
