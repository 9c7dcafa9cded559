import { ArrowUp, Check, RotateCcw } from 'lucide-react'
import { useMemo } from 'react'
import * as z from 'zod/mini'
import { useStore } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import { shortAppName } from '#core/backend/apps.ts'
import { parseJourney } from '#core/journeys/parse-journey.ts'
import { activeTurn, promptOf } from '#core/thread/thread.ts'
import type { Connection } from '#state/connections/connection.ts'
import type { Playground } from '#state/create-playground.ts'
import { useJourneys } from '#state/journeys.ts'
import { usePart, usePlayground } from '#state/use-playground.ts'
import { useConversation, useThread, useWorkspace } from '#state/workspace.ts'
import { Button, IconButton } from '#ui/button.tsx'
import { useShortcuts } from '#ui/shortcuts.ts'

/** The id of the script that each App was last presented with. Empty stands for none. */
const createChoices = ({ storage }: Playground) =>
  storage.persisted('scripts', z.record(z.string(), z.string()), {})

function useScripts(connection: Connection) {
  const { journeys, isLoading } = useJourneys(connection)
  return useMemo(
    () =>
      (isLoading ? [] : journeys).flatMap(({ id, name, text }) => {
        const parsed = parseJourney(text)
        if (parsed.kind !== 'runnable') return []
        return {
          id,
          name,
          app: parsed.journey.x_app,
          prompts: parsed.journey.turns.map(({ prompt }) => prompt.trim()),
        }
      }),
    [journeys, isLoading],
  )
}

/** A journey's prompts, one click each. The choice is stored and the place comes from the thread, so both survive a reload. */
export function ScriptBar() {
  const { navigate } = usePlayground()
  const workspace = useWorkspace()
  const scripts = useScripts(workspace.connection)
  const choices = usePart(createChoices)
  const chosen = useStore(choices)[workspace.app]
  const own = scripts.find(
    ({ app }) => app === shortAppName(workspace.app) || app === workspace.app,
  )
  const script = chosen === '' ? undefined : (scripts.find(({ id }) => id === chosen) ?? own)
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
  const isBusy = isWorking || isSending

  function sendNext() {
    if (!script || next === undefined || isBusy) return
    // Or a journey that is saved later would become this App's first, and take its place.
    choices.setState({ [workspace.app]: script.id })
    void workspace.thread.send(next, 'picked')
  }
  useShortcuts({ forward: sendNext })

  function choose(id: string) {
    const { app = workspace.app } = scripts.find((one) => one.id === id) ?? {}
    choices.setState({ [app]: id })
    if (id) navigate({ app, thread: undefined })
  }

  if (scripts.length === 0) return null
  return (
    <section aria-label="Script" className="flex items-center gap-2">
      <select
        aria-label="Script"
        className="control w-32! shrink-0 text-muted"
        value={script?.id ?? ''}
        onChange={({ target }) => {
          // While it has the focus, any letter or arrow would pick another script.
          target.blur()
          choose(target.value)
        }}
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
          disabled={isBusy}
          onClick={({ detail: clicks }) => clicks < 2 && sendNext()}
          // It stays clear of the place where the restart comes, for a second click however slow.
          className="mr-10 min-w-0 shrink! justify-start"
        >
          <span className="text-muted tabular-nums">
            {done + 1} of {script.prompts.length}
          </span>
          <span className="truncate">{next}</span>
        </Button>
      )}
      {script && next === undefined && (
        <>
          <p className="flex min-w-0 flex-1 items-center gap-1.5 px-3 text-muted tabular-nums">
            <Check />
            <span className="truncate">
              {done} of {done} sent
            </span>
          </p>
          <IconButton
            label="Start the script again"
            icon={RotateCcw}
            disabled={isSending}
            onClick={() => choose(script.id)}
          />
        </>
      )}
    </section>
  )
}
