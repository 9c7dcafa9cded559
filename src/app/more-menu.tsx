import { Database, Ellipsis, Keyboard, Presentation } from 'lucide-react'
import { useId } from 'react'
import { usePlayground } from '#state/use-playground.ts'
import { IconButton } from '#ui/button.tsx'
import { useTogglePresenting } from './present-button.tsx'

export function MoreMenu() {
  const { openDialog } = usePlayground()
  const togglePresenting = useTogglePresenting()
  const items = [
    { name: 'Presenter mode', Icon: Presentation, act: togglePresenting },
    { name: 'Keyboard shortcuts', Icon: Keyboard, act: () => openDialog('shortcuts') },
    { name: 'Stored data', Icon: Database, act: () => openDialog('data') },
  ]
  const id = useId()
  return (
    <>
      <IconButton label="More" icon={Ellipsis} popoverTarget={id} />
      <div
        id={id}
        popover="auto"
        role="menu"
        aria-label="More"
        className="inset-auto top-11 right-3 w-52 rounded-xl border bg-surface p-1 text-ink shadow-lg"
      >
        {items.map(({ name, Icon, act }) => (
          <button
            key={name}
            type="button"
            role="menuitem"
            popoverTarget={id}
            popoverTargetAction="hide"
            onClick={act}
            className="flex h-8 w-full items-center gap-2 rounded-lg px-2 hover:bg-raised"
          >
            <Icon className="text-muted" /> {name}
          </button>
        ))}
      </div>
    </>
  )
}
