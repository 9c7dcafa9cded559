import { useMutation } from '@tanstack/react-query'
import { Route } from 'lucide-react'
import { activeTurn } from '#core/thread/thread.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation, useWorkspace, type Workspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice } from '#ui/notice.tsx'
import { withoutFalseStarts } from './without-false-starts.ts'

async function save(
  { journeys, wallet, connections, navigate }: Playground,
  { app, info, conversation }: Workspace,
) {
  if (!info || !conversation) return
  const { journeyFromThread } = await import('#core/journeys/journey-from-thread.ts')
  const title = connections.redact(info.title)
  const thread = withoutFalseStarts(conversation.state.thread)
  const text = journeyFromThread(thread, { title, app, wallet: wallet.stateAt(info) })
  journeys.add(title, connections.redact(text))
  navigate({ view: 'journeys' })
}

export function SaveAsJourney() {
  const workspace = useWorkspace()
  const hasTurns = useConversation(({ thread }) => thread.turns.size > 0)
  const isBusy = useConversation(({ thread }) => activeTurn(thread)?.state === 'running')
  const playground = usePlayground()
  const saving = useMutation({ mutationFn: () => save(playground, workspace) })
  if (!hasTurns) return null
  return (
    <>
      <Button
        variant="ghost"
        icon={Route}
        busy={saving.isPending}
        disabled={isBusy}
        title={isBusy ? 'Wait for the turn to end' : 'Turn this thread into a repeatable test'}
        onClick={({ detail: clicks }) => clicks < 2 && saving.mutate()}
        className="px-2! max-sm:-mx-2"
      >
        <span className="@max-2xl:sr-only">Save as journey</span>
      </Button>
      {saving.error && (
        <Dialog title="Save as journey" description="Nothing was saved." onClose={saving.reset}>
          <ErrorNotice error={saving.error} />
        </Dialog>
      )}
    </>
  )
}
