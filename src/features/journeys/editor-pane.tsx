import { Download, Ellipsis, FileOutput } from 'lucide-react'
import { lazy, useRef, useState } from 'react'
import { exportForAomi } from '#core/journeys/export-for-aomi.ts'
import type { ListedJourney } from '#state/journeys.ts'
import { usePlayground } from '#state/use-playground.ts'
import { Badge } from '#ui/badge.tsx'
import { Boundary } from '#ui/boundary.tsx'
import { Button, IconButton } from '#ui/button.tsx'
import { download } from '#ui/download.ts'
import type { EditorHandle } from '#ui/json-editor.tsx'
import { levelIcons } from '#ui/notice.tsx'
import { JourneyDialog } from './journey-dialog.tsx'
import { readJourney, unrunnable } from './read-journey.ts'
import { useRunChoices } from './run-choices.ts'

const JourneyEditor = lazy(() => import('./journey-editor.tsx'))

function fileName(name: string): string {
  const stem =
    name
      .toLowerCase()
      .replace(/\/test$/, '')
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'journey'
  return stem === 'test' ? 'test.json' : `${stem}.test.json`
}

export function EditorPane({ listed }: { listed: ListedJourney }) {
  const { journeys, storage, connections } = usePlayground()
  const { redact } = connections
  const reading = readJourney(listed)
  const { textWithApp } = useRunChoices()
  function edit(text: string) {
    // An earlier keystroke may have made the copy since this was drawn.
    const id = listed.isShipped ? journeys.openId.getState() : listed.id
    if (storage.journeys.getState().has(id)) void storage.journeys.update(id, { text })
    else journeys.add(`${listed.name} copy`, text)
  }
  const editor = useRef<EditorHandle>(null)
  const [isRenaming, setRenaming] = useState(false)
  return (
    <section aria-label="Editor" className="@container flex min-h-0 flex-1 flex-col">
      <div className="flex h-12 shrink-0 items-center gap-1 border-b pr-2 pl-4">
        <h2 className="mr-1 truncate font-semibold text-base">{listed.name}</h2>
        {listed.isShipped && (
          <Badge title="Editing it makes a copy of your own.">
            {listed.inCrate ? 'On disk' : 'Example'}
          </Badge>
        )}
        {reading.kind !== 'runnable' && (
          <Badge tone={unrunnable[reading.kind].tone}>{unrunnable[reading.kind].name}</Badge>
        )}
        <Button
          variant="ghost"
          icon={Download}
          title="Download it as written, with its App and no key"
          onClick={() => download(fileName(redact(listed.name)), redact(textWithApp(listed)))}
          className="ml-auto px-2!"
        >
          <span className="@max-xl:sr-only">Download</span>
        </Button>
        <Button
          variant="ghost"
          icon={FileOutput}
          title="Export for Aomi's own runner: plain JSON, without the x_ keys"
          disabled={reading.kind !== 'runnable'}
          onClick={() =>
            reading.kind === 'runnable' &&
            download('test.json', redact(exportForAomi(reading.journey)))
          }
          className="px-2!"
        >
          <span className="@max-xl:sr-only">Export for Aomi</span>
        </Button>
        {!listed.isShipped && (
          <IconButton label="Journey options" icon={Ellipsis} onClick={() => setRenaming(true)} />
        )}
      </div>
      <div className="relative flex min-h-0 flex-1 flex-col">
        <Boundary>
          <JourneyEditor ref={editor} text={listed.text} onChange={edit} />
        </Boundary>
      </div>
      {reading.findings.length > 0 && (
        <ul aria-label="Findings" className="max-h-44 shrink-0 overflow-y-auto border-t p-1.5">
          {reading.findings.map(({ level, line, column = 1, message }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: findings have no identity and no state
            <li key={index}>
              <button
                type="button"
                onClick={() => editor.current?.goTo(line ?? 1, column)}
                className="flex w-full gap-2 rounded-lg px-2.5 py-1.5 text-left hover:bg-raised"
              >
                {levelIcons[level]}
                <span className="wrap-anywhere min-w-0 flex-1">{message}</span>
                {line && (
                  <span className="mt-px shrink-0 text-muted text-xs tabular-nums">
                    Line {line}, column {column}
                  </span>
                )}
              </button>
            </li>
          ))}
        </ul>
      )}
      {isRenaming && <JourneyDialog listed={listed} onClose={() => setRenaming(false)} />}
    </section>
  )
}
