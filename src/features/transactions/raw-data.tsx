import type { ReactNode } from 'react'
import { CopyButton } from '#ui/copy-button.tsx'
import { Disclosure } from '#ui/disclosure.tsx'

interface Props {
  label: string
  text: string
  initiallyOpen?: boolean
  /** Shown above the text. */
  children?: ReactNode
}

export function RawData({ label, text, initiallyOpen = false, children }: Props) {
  return (
    <Disclosure summary={label} initiallyOpen={initiallyOpen}>
      {children}
      <div className="flex items-start gap-1">
        <pre className="code-block min-w-0 flex-1">{text}</pre>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={text} />
      </div>
    </Disclosure>
  )
}
