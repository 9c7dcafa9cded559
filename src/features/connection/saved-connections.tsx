import { clsx } from 'clsx'
import { X } from 'lucide-react'
import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'
import { AskFirst } from '#ui/ask-first.tsx'

const aomiHosts = ['https://aomi.chat', 'https://staging.aomi.chat']

/** Choosing one only fills in the form. Nothing connects until the user does. */
export function SavedConnections({
  chosen,
  onChoose,
}: {
  chosen: string | undefined
  onChoose(url: string): void
}) {
  const { settings, connections } = usePlayground()
  const saved = useStore(settings, (state) => state.connections).map(({ url }) => url)
  const local = connections.localUrls
  return (
    <ul aria-label="Saved connections and presets" className="flex flex-wrap gap-1.5">
      {[...new Set([...local, ...saved, ...aomiHosts])].map((url) => (
        <li
          key={url}
          className={clsx(
            'flex max-w-full items-center rounded-full border',
            url === chosen ? 'border-accent bg-accent-soft text-accent' : 'hover:bg-raised',
          )}
        >
          <button
            type="button"
            aria-pressed={url === chosen}
            onClick={() => onChoose(url)}
            className="h-7 truncate rounded-full px-3"
          >
            {connections.at(url).name}
          </button>
          {saved.includes(url) && !local.includes(url) && (
            <AskFirst
              question="Forget this backend?"
              loss="Its keys and sign-ins go too. The threads that you began there as a guest can then be read, but never continued."
              action="Forget for good"
              onConfirm={connections.at(url).forget}
            >
              {(ask) => (
                <button
                  type="button"
                  aria-label={`Forget ${connections.at(url).name}`}
                  onClick={ask}
                  className="-ml-2 grid size-7 shrink-0 place-items-center rounded-full text-muted"
                >
                  <X className="size-3.5" />
                </button>
              )}
            </AskFirst>
          )}
        </li>
      ))}
    </ul>
  )
}
