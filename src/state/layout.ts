import { createStore } from 'zustand/vanilla'

export type InspectorTab = 'transactions' | 'trace' | 'checks' | 'app' | 'wire'

interface Layout {
  /** Which pane a narrow screen shows. A wide one shows all three. */
  pane: 'browse' | 'chat' | 'inspect'
  tab: InspectorTab
  dialog: 'connection' | 'check' | 'wallet' | 'chains' | 'data' | 'shortcuts' | undefined
  /** What the Trace tab has open. Without it, the tab follows the latest turn. */
  traced: { turnId: string; key?: string | undefined } | undefined
}

export const layout = createStore<Layout>(() => ({
  pane: 'chat',
  tab: 'transactions',
  dialog: undefined,
  traced: undefined,
}))

export function inspect(tab: InspectorTab): void {
  layout.setState({ pane: 'inspect', tab })
}

export function openDialog(dialog: Layout['dialog']): void {
  layout.setState({ dialog })
}
