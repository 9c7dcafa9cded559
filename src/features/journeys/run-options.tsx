import { useQuery } from '@tanstack/react-query'
import { clsx } from 'clsx'
import { ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { appReference } from '#core/backend/apps.ts'
import type { ListedJourney } from '#state/journeys.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Checkbox } from '#ui/field.tsx'
import { readJourney } from './read-journey.ts'
import { hasMadeUpCallback, useRunChoices } from './run-choices.ts'
import { useOfferedApps } from './use-offered-apps.ts'

function ModelsField({ replays }: { replays: boolean }) {
  const { data: offered = [] } = useQuery(useWorkspace().connection.modelsQuery)
  const { models, choose } = useRunChoices()
  const chosen = models.length > 1 ? `${models.length} models` : models[0] || 'Default model'
  const summary = replays ? 'From the tape' : chosen
  return (
    <Popover.Root>
      <div className="min-w-0 space-y-1">
        <span className="eyebrow block">Models</span>
        <Popover.Trigger
          aria-label={`Models: ${summary}`}
          disabled={replays}
          className="control flex items-center justify-between gap-1 pr-2"
        >
          <span className="truncate">{summary}</span>
          <ChevronDown className="size-3.5 text-muted" />
        </Popover.Trigger>
      </div>
      <Popover.Content
        aria-label="Models"
        align="start"
        sideOffset={4}
        collisionPadding={12}
        className="z-30 max-h-72 min-w-52 space-y-2.5 overflow-y-auto rounded-xl border bg-surface p-3 shadow-lg"
      >
        {[...new Set(['', ...offered, ...models])].map((model) => (
          <Checkbox
            key={model}
            checked={models.includes(model)}
            disabled={models.length === 1 && models[0] === model}
            onChange={({ target }) =>
              choose({
                models: target.checked
                  ? [...models, model]
                  : models.filter((other) => other !== model),
              })
            }
          >
            {model || 'Default model'}
          </Checkbox>
        ))}
      </Popover.Content>
    </Popover.Root>
  )
}

export function RunOptions({ listed }: { listed: ListedJourney }) {
  const { connection, app: chatApp } = useWorkspace()
  const { offered } = useOfferedApps()
  const { appFor, asksForApp, chooseApp, tapeFor, replayFor, repeats, madeUpAllowedFor, choose } =
    useRunChoices()
  const replays = replayFor(listed) !== undefined
  const reading = readJourney(listed)
  const journey = reading.kind === 'runnable' ? reading.journey : undefined
  const app = appFor(listed)
  const references = offered.map((one) => appReference(one, offered))
  // The chat's App may be one that the backend does not list.
  const names = new Set([app ?? [], references, chatApp].flat())

  return (
    <div className="shrink-0 space-y-3 border-b p-3">
      <div className="grid grid-cols-[1fr_1fr_4.5rem] gap-2">
        <label className="min-w-0 space-y-1">
          <span className="eyebrow block">App</span>
          <select
            className={clsx('control', asksForApp(listed) && 'border-accent!')}
            value={app ?? ''}
            disabled={!journey}
            onChange={({ target }) => chooseApp(listed, target.value)}
          >
            {!app && (
              <option value="" disabled>
                Choose an App
              </option>
            )}
            {[...names].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <ModelsField replays={replays} />
        <label className="space-y-1">
          <span className="eyebrow block">Repeats</span>
          <select
            className="control"
            value={repeats}
            onChange={({ target }) => choose({ repeats: Number(target.value) })}
          >
            {[1, 2, 3, 5, 10, 20].map((count) => (
              <option key={count}>{count}</option>
            ))}
          </select>
        </label>
      </div>
      {tapeFor(listed) && (
        <Checkbox checked={replays} onChange={({ target }) => choose({ replays: target.checked })}>
          Replay the tape
          <span className="block text-muted text-xs">
            The App's code runs for real, and needs no model or key.
          </span>
        </Checkbox>
      )}
      {journey && app && hasMadeUpCallback(journey, connection) && (
        <Checkbox
          checked={madeUpAllowedFor[listed.id] === app}
          onChange={({ target }) =>
            choose({
              madeUpAllowedFor: {
                ...madeUpAllowedFor,
                [listed.id]: target.checked ? app : undefined,
              },
            })
          }
        >
          Allow made-up callbacks
          <span className="block text-muted text-xs">
            This journey tells the App of a wallet outcome that never happened. The App may act on
            it for real.
          </span>
        </Checkbox>
      )}
    </div>
  )
}
