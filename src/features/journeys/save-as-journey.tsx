import { useMutation } from '@tanstack/react-query'
import { Route } from 'lucide-react'
import { activeTurn } from '#core/thread/thread.ts'
import type { Playground } from '#state/create-playground.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation, useWorkspace, type Workspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { Dialog } from '#ui/dialog.tsx'
import { ErrorNotice } from '#ui/notice.tsx'

/** Resolves to the ways in which the journey cannot replay the chat. */
async function save(
  { journeys, wallet, connections }: Playground,
  { app, info, conversation }: Workspace,
): Promise<string[]> {
  if (!info || !conversation) return []
  const { journeyFromThread } = await import('#core/journeys/journey-from-thread.ts')
  const title = connections.redact(info.title)
  const { state, history } = conversation
  const options = { title, app, wallet: wallet.stateAt(info), history }
  const { text, caveats } = journeyFromThread(state.thread, options)
  journeys.add(title, connections.redact(text))
  return caveats
}

export function SaveAsJourney() {
  const workspace = useWorkspace()
  const hasTurns = useConversation(({ thread }) => thread.turns.size > 0)
  const isBusy = useConversation(
    // A turn that a restart cut short never ends, but its link does.
    ({ thread, link }) => activeTurn(thread)?.state === 'running' && link.state !== 'ended',
  )
  const playground = usePlayground()
  const open = () => playground.navigate({ view: 'journeys' })
  const saving = useMutation({
    mutationFn: () => save(playground, workspace),
    onSuccess: (caveats) => caveats.length === 0 && open(),
  })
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
      {!!saving.data?.length && (
        <Dialog
          title="Saved as a journey"
          description="A run will differ from this chat."
          onClose={saving.reset}
        >
          <ul className="list-disc space-y-2 pl-5">
            {saving.data.map((caveat) => (
              <li key={caveat}>{caveat}</li>
            ))}
          </ul>
          <Button
            variant="primary"
            onClick={() => {
              saving.reset()
              open()
            }}
          >
            Open the journey
          </Button>
        </Dialog>
      )}
      {saving.error && (
        <Dialog title="Save as journey" description="Nothing was saved." onClose={saving.reset}>
          <ErrorNotice error={saving.error} />
        </Dialog>
      )}
    </>
  )
}
