import { clsx } from 'clsx'
import { Activity, ArrowRight, Lock } from 'lucide-react'
import { useState } from 'react'
import {
  type AppDescriptor,
  appReference,
  autoApp,
  isAutoApp,
  readApps,
} from '#core/backend/apps.ts'
import { PageLink } from '#state/page-link.tsx'
import { usePlayground } from '#state/use-playground.ts'
import { useSelectedApp } from '#state/use-selected-app.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Badge } from '#ui/badge.tsx'
import { Disclosure } from '#ui/disclosure.tsx'
import { Loading } from '#ui/empty.tsx'
import { SearchField } from '#ui/field.tsx'
import { Form } from '#ui/form.tsx'
import { aboutApp } from './about-app.ts'

const auto = readApps([{ name: autoApp.name, label: 'Aomi picks the App' }])

function matchesSearch(app: AppDescriptor, search: string): boolean {
  const fields = [app.name, app.label, app.id, app.platform]
  return fields.some((field) => field?.toLowerCase().includes(search.toLowerCase()))
}

function AppRow({
  app,
  apps,
  isSelected,
}: {
  app: AppDescriptor
  apps: AppDescriptor[]
  isSelected: boolean
}) {
  const { chains } = usePlayground()
  const workspace = useWorkspace()
  const about = aboutApp(app, {
    apps,
    summary: workspace.connection.guideTo(app.name)?.summary,
    chainName: (id) => chains.nameAt(workspace, id),
  })
  return (
    <PageLink
      to={{ app: appReference(app, apps), thread: undefined }}
      aria-current={isSelected ? 'page' : undefined}
      className={clsx(
        'block rounded-lg px-2.5 py-1.5',
        isSelected ? 'bg-accent-soft' : 'hover:bg-raised',
      )}
    >
      <span className="flex items-center gap-1.5">
        <span className={clsx('mr-auto truncate font-medium', isSelected && 'text-accent')}>
          {app.name}
        </span>
        {app.isPrivate && (
          <Badge>
            <Lock /> Private
          </Badge>
        )}
        {app.status !== 'ready' && (
          <Badge tone="warn">{app.status === 'loading' ? 'Loading' : 'Inactive'}</Badge>
        )}
      </span>
      {about && (
        <span title={about} className="block truncate text-muted text-xs">
          {about}
        </span>
      )}
    </PageLink>
  )
}

export function AppList() {
  const { navigate, layout, openDialog } = usePlayground()
  const { apps, descriptor, target } = useSelectedApp()
  const { connection, backend } = useWorkspace()
  const [typed, setTyped] = useState('')
  const search = typed.trim()
  const listed = apps.data ?? []
  const offersAuto =
    backend?.abilities.auto && apps.data?.every(({ name }) => name !== autoApp.name)
  const all = offersAuto ? [...listed, ...auto] : listed
  const rank = ({ name, status }: AppDescriptor) =>
    connection.guideTo(name)?.plugin ? 2 : Number(status === 'ready')
  const shown = all.filter((app) => matchesSearch(app, search)).sort((a, b) => rank(b) - rank(a))
  const isListed = all.some((app) => app.name === search || app.id === search)
  const isSelected = (app: AppDescriptor) =>
    app === descriptor || (auto.includes(app) && isAutoApp(target))
  // Beside the builder's own App the scripted ones fold away, except from a search.
  const isFolded = ({ name }: AppDescriptor) =>
    !!connection.ownApp && !search && !connection.guideTo(name)?.plugin
  const folded = shown.filter(isFolded)
  const rows = (some: AppDescriptor[]) => (
    <ul>
      {some.map((app) => (
        <li key={`${app.id} ${app.platform} ${app.name}`}>
          <AppRow app={app} apps={all} isSelected={isSelected(app)} />
        </li>
      ))}
    </ul>
  )

  function openSearched() {
    if (!search) return
    const [only, another] = shown
    navigate({ app: only && !another ? appReference(only, all) : search, thread: undefined })
    layout.setState({ pane: 'chat' })
    setTyped('')
  }

  return (
    <nav aria-label="Apps" className="flex min-h-0 flex-col">
      <Form className="px-3 pt-3 pb-2" onSubmit={openSearched}>
        <div className="-mt-1 mb-1 flex items-center justify-between">
          <h2 className="eyebrow px-1">Apps</h2>
          <button
            type="button"
            onClick={() => openDialog('smoke')}
            className="flex h-6 items-center gap-1 rounded-md px-1.5 font-medium text-muted text-xs hover:bg-raised hover:text-ink"
          >
            <Activity className="size-3.5" /> Smoke test
          </button>
        </div>
        <SearchField
          label="Search Apps"
          placeholder="Search, or type a name"
          value={typed}
          onChange={setTyped}
        />
      </Form>
      <div className="min-h-0 overflow-y-auto px-2 pb-2">
        {apps.isPending && apps.errorUpdateCount === 0 && <Loading>Listing Apps</Loading>}
        {rows(shown.filter((app) => !isFolded(app)))}
        {folded.length > 0 && (
          <div className="mt-1 [&_summary]:px-1.5">
            <Disclosure
              summary={`Sandbox examples (${folded.length})`}
              initiallyOpen={folded.some(isSelected)}
            >
              {rows(folded)}
            </Disclosure>
          </div>
        )}
        {search && !isListed && (
          <PageLink
            to={{ app: search, thread: undefined }}
            className="flex items-center gap-2 rounded-lg px-2.5 py-2 text-accent hover:bg-raised"
          >
            <ArrowRight /> <span className="truncate">Use “{search}”</span>
          </PageLink>
        )}
        {!search && listed.length === 0 && (apps.isSuccess || apps.errorUpdateCount > 0) && (
          <p className="px-2.5 py-2 text-muted">
            {apps.isSuccess ? 'This backend lists no Apps.' : 'The list could not be read.'} You can
            still type an App's name or id.
          </p>
        )}
      </div>
    </nav>
  )
}
