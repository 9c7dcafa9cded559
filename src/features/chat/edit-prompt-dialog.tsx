import { ArrowUp, SquarePen } from 'lucide-react'
import { useId, useState } from 'react'
import { activeTurn } from '#core/thread/thread.ts'
import { ModelSelect } from '#state/model-select.tsx'
import type { ThreadInfo } from '#state/storage/database.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { GrowingTextarea } from '#ui/growing-textarea.tsx'
import { type Asking, askAgain } from './ask-again.ts'
import { focusComposer } from './focus-composer.ts'

interface Props {
  info: ThreadInfo
  prompt: string
  onClose(): void
}

function caretToEnd(field: HTMLTextAreaElement | null) {
  field?.setSelectionRange(field.value.length, field.value.length)
}

/** No name here holds "Send" or "Message", which scripts match by substring. */
export function EditPromptDialog({ info, prompt, onClose }: Props) {
  const playground = usePlayground()
  const { connection } = useWorkspace()
  const { name } = useSelectedApp()
  const [text, setText] = useState(prompt)
  const [model, setModel] = useState(connection.modelFor(name))
  const isSending = useThread((state) => state.isSending)
  const isBusy = useConversation(({ thread }) => !!activeTurn(thread)) || isSending
  const isBlank = text.trim() === ''
  const busyId = useId()

  function ask(where: Asking['where']) {
    onClose()
    void askAgain(playground, info, { text, model, where })
  }

  return (
    <Dialog
      title="Edit prompt"
      description="It goes as a new turn. What was said and signed before stays as it is."
      onClose={onClose}
      onOpenerGone={focusComposer}
    >
      <GrowingTextarea
        aria-label="Prompt"
        value={text}
        ref={caretToEnd}
        onChange={(event) => setText(event.target.value)}
        className="control h-auto max-h-64 min-h-20 py-2 text-base"
      />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <ModelSelect label="Answer with" value={model} onChange={setModel} className="sm:flex-1" />
        <Button icon={SquarePen} disabled={isBlank} onClick={() => ask('new')}>
          Ask in a new thread
        </Button>
        <Button
          variant="primary"
          icon={ArrowUp}
          disabled={isBlank || isBusy}
          aria-describedby={busyId}
          onClick={() => ask('here')}
        >
          Ask here
        </Button>
      </div>
      {isBusy && (
        <p id={busyId} className="text-right text-muted text-xs">
          This thread's turn has to end first.
        </p>
      )}
    </Dialog>
  )
}
