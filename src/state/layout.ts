import { createStore } from 'zustand/vanilla'

export type InspectorTab = 'transactions' | 'trace' | 'model' | 'checks' | 'app' | 'wire'

interface Layout {
  /** Which pane a narrow screen shows. A wide one shows all three. */
  pane: 'browse' | 'chat' | 'inspect'
  tab: InspectorTab
  dialog?: 'connection' | 'check' | 'wallet' | 'chains' | 'data' | 'shortcuts' | 'smoke' | undefined
  /** What the Wire tab has open. */
  wireId?: number | undefined
  /** What the Trace tab has open. Without it, the tab follows the latest turn. */
  traced?: { turnId: string; key?: string | undefined } | undefined
  /** How often a link has led to a row of the inspector. */
  jumps: number
}

export function createLayout() {
  const layout = createStore<Layout>(() => ({ pane: 'chat', tab: 'transactions', jumps: 0 }))
  return {
    layout,
    inspect: (tab: InspectorTab, at?: Pick<Layout, 'traced' | 'wireId'>) =>
      layout.setState(({ jumps }) => ({
        pane: 'inspect',
        tab,
        ...at,
        jumps: jumps + (at ? 1 : 0),
      })),
    openDialog: (dialog: Layout['dialog']) => layout.setState({ dialog }),
  }
}
