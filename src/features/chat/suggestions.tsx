import { useQuery } from '@tanstack/react-query'
import { History, ListChecks, type LucideIcon } from 'lucide-react'
import { useStore } from 'zustand'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { focusComposer } from './focus-composer.ts'
import { suggestPrompts } from './suggest-prompts.ts'

function Prompts({
  title,
  icon: Icon,
  prompts,
}: {
  title: string
  icon: LucideIcon
  prompts: string[]
}) {
  const { thread } = useWorkspace()
  if (prompts.length === 0) return null
  return (
    <>
      <h4 className="eyebrow mt-6 mb-2">{title}</h4>
      <ul aria-label={title} className="space-y-2">
        {prompts.map((prompt) => (
          <li key={prompt}>
            {/* biome-ignore lint/a11y/useValidAnchor: it leads to the composer, and a button named by a prompt could pass for Send */}
            <a
              href="#composer"
              onClick={(event) => {
                event.preventDefault()
                thread.offer(prompt)
                focusComposer()
              }}
              className="flex items-center gap-3 rounded-xl border px-3.5 py-2.5 text-base hover:border-accent hover:bg-accent-soft"
            >
              <Icon className="text-muted" />
              <span className="wrap-anywhere line-clamp-2">{prompt}</span>
            </a>
          </li>
        ))}
      </ul>
    </>
  )
}

/** For an App that comes with no starter prompts. It sends nothing, since such an App's turn has a cost. */
export function Suggestions() {
  const playground = usePlayground()
  const { backendUrl, app } = useWorkspace()
  const { apps, target, guide } = useSelectedApp()
  const opening = guide?.opening
  const counts = [
    useStore(playground.storage.threads, ({ size }) => size),
    useStore(playground.storage.journeys, ({ size }) => size),
  ]
  const { data } = useQuery({
    queryKey: ['suggestions', backendUrl, app, target, opening, counts],
    queryFn: () => suggestPrompts(playground, { backendUrl, app, apps: apps.data ?? [], opening }),
    // It is read anew for each blank screen, so that a deleted thread's words never come back.
    gcTime: 0,
    staleTime: 0,
  })
  return (
    data && (
      <>
        <Prompts title="From its journeys" icon={ListChecks} prompts={data.fromJourneys} />
        <Prompts title="Last asked" icon={History} prompts={data.lastAsked} />
      </>
    )
  )
}
