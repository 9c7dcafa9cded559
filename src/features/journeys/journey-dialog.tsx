import { Trash2 } from 'lucide-react'
import { useState } from 'react'
import { useStore } from 'zustand'
import { forgetJourney, type ListedJourney, updateJourney } from '#state/journeys.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { Field } from '#ui/field.tsx'
import { Notice } from '#ui/notice.tsx'
import { forgetRuns } from './run-history.ts'
import { batch } from './run-queue.ts'

export function JourneyDialog({ listed, onClose }: { listed: ListedJourney; onClose(): void }) {
  const [name, setName] = useState(listed.name)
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
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault()
          updateJourney(listed.id, { name: name.trim() })
          onClose()
        }}
      >
        <Field
          label="Name"
          value={name}
          maxLength={200}
          onChange={(event) => setName(event.target.value)}
        />
        <div className="flex justify-between gap-2">
          <Button
            icon={Trash2}
            disabled={isConfirming || isQueued}
            onClick={() => setConfirming(true)}
          >
            Delete
          </Button>
          <Button type="submit" variant="primary" disabled={!name.trim()}>
            Rename
          </Button>
        </div>
      </form>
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
