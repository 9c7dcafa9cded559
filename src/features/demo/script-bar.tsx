import { ArrowUp } from 'lucide-react'
import { useMemo, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { shortAppName } from '#core/backend/apps.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import { activeTurn, promptOf } from '#core/thread/thread.ts'
import type { Connection } from '#state/connections/connection.ts'
import { useJourneys } from '#state/journeys.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button } from '#ui/button.tsx'
import { useShortcuts } from '#ui/shortcuts.ts'

function useScripts(connection: Connection) {
  const { journeys } = useJourneys(connection)
  return useMemo(
    () =>
      journeys.flatMap(({ id, name, text }) => {
        const parsed = parseJourney(text)
        if (parsed.kind !== 'runnable') return []
        return {
          id,
          name,
          app: parsed.journey.x_app,
          prompts: parsed.journey.turns.map(({ prompt }) => prompt.trim()),
        }
      }),
    [journeys],
  )
}

/** A journey's prompts, one click each. Its place comes from the thread, so it survives a reload. */
export function ScriptBar() {
  const { navigate } = usePlayground()
  const workspace = useWorkspace()
  const scripts = useScripts(workspace.connection)
  const [chosen, setChosen] = useState<string>()
  const script = scripts.find(({ id, app }) =>
    chosen === undefined
      ? app === shortAppName(workspace.app) || app === workspace.app
      : id === chosen,
  )
  const said = useConversation(
    useShallow(({ thread }) =>
      [...thread.turns.values()].flatMap((turn) => promptOf(turn)?.text ?? []),
    ),
  )
  const isWorking = useConversation(({ thread }) => activeTurn(thread) !== undefined)
  const isSending = useThread((state) => state.isSending)

  // Whatever the presenter asks in between does not lose their place.
  const done = said.reduce(
    (count, text) => count + (text.trim() === script?.prompts[count] ? 1 : 0),
    0,
  )
  const next = script?.prompts[done]
  const canSend = next !== undefined && !isWorking && !isSending
  const sendNext = () => canSend && void workspace.thread.send(next)
  useShortcuts({ forward: sendNext })

  function choose(id: string) {
    setChosen(id)
    const { app = workspace.app } = scripts.find((one) => one.id === id) ?? {}
    if (id) navigate({ app, thread: undefined })
  }

  if (scripts.length === 0) return null
  return (
    <section aria-label="Script" className="flex items-center gap-2">
      <select
        aria-label="Script"
        className="control w-32! shrink-0 text-muted"
        value={script?.id ?? ''}
        onChange={(event) => choose(event.target.value)}
      >
        <option value="">No script</option>
        {scripts.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      {script && next !== undefined && (
        <Button
          icon={ArrowUp}
          title={next}
          disabled={!canSend}
          onClick={sendNext}
          className="min-w-0 shrink! justify-start"
        >
          <span className="text-muted tabular-nums">
            {done + 1} of {script.prompts.length}
          </span>
          <span className="truncate">{next}</span>
        </Button>
      )}
      {script && next === undefined && (
        <Button variant="ghost" onClick={() => choose(script.id)}>
          Start the script again
        </Button>
      )}
    </section>
  )
}
