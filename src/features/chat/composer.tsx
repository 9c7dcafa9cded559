import { useMutation } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { ArrowUp, LoaderCircle, Square } from 'lucide-react'
import { type KeyboardEvent, lazy, type ReactNode, Suspense } from 'react'
import { formatDuration } from '#core/base/format.ts'
import { activeTurn, type Turn } from '#core/thread/thread.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Form } from '#ui/form.tsx'
import { GrowingTextarea } from '#ui/growing-textarea.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { useShortcuts } from '#ui/shortcuts.ts'
import { useNow } from '#ui/use-now.ts'
import { ChatError } from './chat-error.tsx'
import { focusComposer } from './focus-composer.ts'
import { useIsReadOnly } from './use-is-read-only.ts'

// Without its chunk the chat still works, and says less.
const ModelWait = lazy(() =>
  import('./model-wait.tsx').catch(() => ({
    default: ({ children }: { now: number; children: ReactNode }) => children,
  })),
)

/** Safari reports the Enter that confirms an input candidate only by this key code. */
const composingKeyCode = 229

function isSendKey({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  const isComposing = nativeEvent.isComposing || nativeEvent.keyCode === composingKeyCode
  return key === 'Enter' && !shiftKey && !isComposing
}

function Elapsed({ turn }: { turn: Turn }) {
  const now = useNow(500)
  const { guide } = useSelectedApp()
  const working = `Working · ${formatDuration(now - turn.startedAt)}`
  if (turn.state === 'waiting') return <span>Waiting for your wallet</span>
  return (
    <span className="flex items-center gap-1.5 tabular-nums">
      <LoaderCircle className="size-3.5 animate-spin text-accent" />
      {guide?.plugin ? (
        <Suspense fallback={working}>
          <ModelWait now={now}>{working}</ModelWait>
        </Suspense>
      ) : (
        working
      )}
    </span>
  )
}

export function Composer() {
  const workspace = useWorkspace()
  const { name, guide } = useSelectedApp()
  const { draft: text, isSending, error } = useThread((state) => state)
  const isReadOnly = useIsReadOnly()
  const active = useConversation(({ thread }) => activeTurn(thread))
  const turn = isReadOnly ? undefined : active
  const stop = useMutation({
    mutationFn: async (_turnId: string) => workspace.conversation?.stop(),
  })
  const isThisTurn = turn !== undefined && stop.variables === turn.id
  useShortcuts({ stop: () => turn && stop.mutate(turn.id) })
  const canSend = text.trim() !== '' && !isSending && !turn && !isReadOnly

  return (
    <>
      {error && !isReadOnly && <ChatError error={error} />}
      {isThisTurn && stop.error && <ErrorNotice error={stop.error} />}
      <Form
        className="rounded-2xl border bg-surface shadow-xs focus-within:border-accent"
        onSubmit={() => canSend && workspace.thread.send(text)}
      >
        <GrowingTextarea
          id="composer"
          // Text that waits on arrival is there to be sent or edited.
          autoFocus={text !== ''}
          aria-label="Message"
          placeholder={isReadOnly ? 'This thread is read-only' : `Message ${name}`}
          rows={1}
          value={text}
          onChange={(event) => workspace.thread.setDraft(event.target.value)}
          onKeyDown={(event) => {
            if (event.key === 'Escape' && !event.nativeEvent.isComposing) event.currentTarget.blur()
            if (!isSendKey(event)) return
            event.preventDefault()
            event.currentTarget.form?.requestSubmit()
          }}
          className="max-h-48 px-4 pt-3 pb-1 text-base outline-none placeholder:text-muted"
        />
        <div className="flex flex-wrap items-center justify-end gap-2 py-2 pr-2 pl-4">
          <div
            className={clsx(
              'min-w-0 flex-1 text-muted text-xs',
              turn && guide?.plugin && 'max-sm:basis-full',
            )}
          >
            {turn ? (
              <Elapsed turn={turn} />
            ) : (
              <span className="max-sm:hidden">Shift + Enter for a new line</span>
            )}
          </div>
          {turn && (
            <Button
              icon={Square}
              busy={isThisTurn && stop.isPending}
              onClick={() => {
                focusComposer()
                stop.mutate(turn.id)
              }}
            >
              Stop
            </Button>
          )}
          <Button
            type="submit"
            variant="primary"
            icon={ArrowUp}
            busy={isSending}
            disabled={!canSend}
          >
            Send
          </Button>
        </div>
      </Form>
    </>
  )
}
