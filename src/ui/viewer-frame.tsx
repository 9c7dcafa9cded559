import type { ReactNode } from 'react'
import { Boundary } from './boundary.tsx'
import { CopyButton } from './copy-button.tsx'
import { lineHeight } from './line-viewer.tsx'

export const maxLines = 22

interface Props {
  label: string
  /** What Copy takes. */
  text: string | (() => string)
  lines?: number
  children: ReactNode
}

/** The box around a viewer of text, with its name and a Copy button. */
export function ViewerFrame({ label, text, lines = maxLines, children }: Props) {
  return (
    <section aria-label={label} className="overflow-hidden rounded-lg border bg-surface">
      <div className="flex items-center justify-between border-b py-1 pr-1 pl-3">
        <h3 className="eyebrow">{label}</h3>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={text} />
      </div>
      <div style={{ height: Math.max(3, Math.min(lines, maxLines)) * lineHeight + 18 }}>
        <Boundary>{children}</Boundary>
      </div>
    </section>
  )
}
