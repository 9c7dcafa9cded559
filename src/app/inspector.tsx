import { Tabs } from 'radix-ui'
import { lazy, type ReactNode } from 'react'
import { useStore } from 'zustand'
import { ConductBadge, ConductPanel } from '#features/conduct/conduct-panel.tsx'
import { TransactionsPanel } from '#features/transactions/transactions-panel.tsx'
import type { InspectorTab } from '#state/layout.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'
import { Boundary } from '#ui/boundary.tsx'
import { useShortcuts } from '#ui/shortcuts.ts'
import { WaitingCount } from './waiting-count.tsx'

const TracePanel = lazy(() => import('#features/trace/trace-panel.tsx'))
const ModelPanel = lazy(() => import('#features/model/model-panel.tsx'))
const WirePanel = lazy(() => import('#features/wire/wire-panel.tsx'))
const AppPanel = lazy(() => import('#features/app-details/app-panel.tsx'))

const tabs: Record<InspectorTab, { name: string; badge?: ReactNode; panel: ReactNode }> = {
  transactions: { name: 'Transactions', badge: <WaitingCount />, panel: <TransactionsPanel /> },
  trace: { name: 'Trace', panel: <TracePanel /> },
  model: { name: 'Model', panel: <ModelPanel /> },
  checks: { name: 'Checks', badge: <ConductBadge />, panel: <ConductPanel /> },
  app: { name: 'App', panel: <AppPanel /> },
  wire: { name: 'Wire', panel: <WirePanel /> },
}

const allTabs = Object.keys(tabs) as InspectorTab[]

interface Props {
  only?: InspectorTab[]
  /** Stands in for the live cards. */
  cards?: ReactNode
}

export function Inspector({ only: wanted = allTabs, cards }: Props) {
  const { info, connection, app } = useWorkspace()
  const only = wanted.filter((tab) => tab !== 'model' || connection.guideTo(app)?.plugin)
  const { layout, inspect } = usePlayground()
  const open = useStore(layout, ({ tab }) => (only.includes(tab) ? tab : 'transactions'))
  const shown = only.map((tab) => [tab, tabs[tab]] as const)
  useShortcuts({ nextTab: () => inspect(only[only.indexOf(open) + 1] ?? 'transactions') })
  return (
    <Tabs.Root
      value={open}
      onValueChange={(tab) => layout.setState({ tab: tab as InspectorTab })}
      className="flex min-h-0 flex-1 flex-col"
    >
      <h2 className="sr-only">Inspector</h2>
      <Tabs.List
        aria-label="Inspector"
        className="flex h-12 shrink-0 overflow-x-auto border-b px-2"
      >
        {shown.map(([value, { name, badge }]) => (
          <Tabs.Trigger
            key={value}
            value={value}
            className="flex items-center gap-1.5 px-2 font-medium text-muted hover:text-ink data-[state=active]:text-ink data-[state=active]:shadow-[inset_0_-2px_var(--color-accent)]"
          >
            {name}
            {badge}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {shown.map(([value, { panel }]) => (
        <Tabs.Content
          key={value}
          value={value}
          // A card keeps its acknowledgements and its last error while another tab is in front.
          {...(value === 'transactions' && { forceMount: true })}
          className="flex min-h-0 flex-1 flex-col data-[state=inactive]:hidden"
        >
          <Boundary resetOn={info?.id}>{(value === 'transactions' && cards) || panel}</Boundary>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  )
}
