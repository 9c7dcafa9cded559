import { useState } from 'react'
import { useStore } from 'zustand'
import { forgetJourney, type ListedJourney, updateJourney } from '#state/journeys.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Notice } from '#ui/notice.tsx'
import { RenameForm } from '#ui/rename-form.tsx'
import { forgetRuns } from './run-history.ts'
import { batch } from './run-queue.ts'

export function JourneyDialog({ listed, onClose }: { listed: ListedJourney; onClose(): void }) {
  const [isConfirming, setConfirming] = useState(false)
  const isQueued = useStore(batch, ({ waiting }) =>
    waiting.some(({ journeyId }) => journeyId === listed.id),
  )

  function remove() {
    onClose()
    forgetJourney(listed.id)
    void forgetRuns(listed.id)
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
        canDelete={!isConfirming && !isQueued}
        onRename={(name) => {
          updateJourney(listed.id, { name })
          onClose()
        }}
        onDelete={() => setConfirming(true)}
      />
      {isConfirming && (
        <Notice
          tone="warn"
          title="Delete this journey and its runs?"
          actions={<Button onClick={remove}>Delete for good</Button>}
        >
          This cannot be undone. Download it first to keep a copy.
        </Notice>
      )}
    </Dialog>
  )
}
