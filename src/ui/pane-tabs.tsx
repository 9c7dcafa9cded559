import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props<Pane> {
  panes: readonly { pane: Pane; name: string; Icon: LucideIcon }[]
  open: Pane
  onOpen(pane: Pane): void
  children?: ReactNode
}

/** The bar that switches between panes on a screen too narrow to show them side by side. */
export function PaneTabs<Pane>({ panes, open, onOpen, children }: Props<Pane>) {
  return (
    <nav aria-label="Panes" className="shrink-0 lg:hidden">
      {children}
      <div className="flex border-t">
        {panes.map(({ pane, name, Icon }) => (
          <button
            key={name}
            type="button"
            aria-pressed={pane === open}
            onClick={() => onOpen(pane)}
            className="flex h-13 flex-1 flex-col items-center justify-center gap-0.5 font-medium text-muted text-xs aria-pressed:text-accent"
          >
            <Icon className="size-4.5" />
            {name}
          </button>
        ))}
      </div>
    </nav>
  )
}

/** A pane's classes. A narrow screen shows only the open one. */
export const paneClass = (isOpen: boolean, own: string) =>
  `flex min-h-0 min-w-0 flex-col ${own} ${isOpen ? '' : 'max-lg:hidden'}`
