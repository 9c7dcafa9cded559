import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

interface Props {
  summary: ReactNode
  children: ReactNode
  initiallyOpen?: boolean
}

/** Its content is laid out only while it is open. */
export function Disclosure({ summary, children, initiallyOpen = false }: Props) {
  const [isOpen, setOpen] = useState(initiallyOpen)
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex min-h-6 list-none items-center gap-1 rounded text-muted hover:text-ink">
        <ChevronRight className={isOpen ? 'size-3.5 rotate-90' : 'size-3.5'} />
        {summary}
      </summary>
      {isOpen && <div className="mt-1.5 space-y-2">{children}</div>}
    </details>
  )
}
