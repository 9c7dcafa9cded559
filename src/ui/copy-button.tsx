import { Check, Copy, X } from 'lucide-react'
import { use, useState } from 'react'
import { IconButton } from './button.tsx'
import { RedactContext } from './redact-context.ts'

const icons = { idle: Copy, copied: Check, failed: X }

/** `text` may be a function, for what is too long to put together before it is wanted. */
export function CopyButton({ label, text }: { label: string; text: string | (() => string) }) {
  const [state, setState] = useState<keyof typeof icons>('idle')
  const redact = use(RedactContext)
  async function copy() {
    setState(
      await navigator.clipboard.writeText(redact(typeof text === 'string' ? text : text())).then(
        () => 'copied' as const,
        () => 'failed' as const,
      ),
    )
    setTimeout(() => setState('idle'), 1500)
  }
  return (
    <IconButton
      label={label}
      icon={icons[state]}
      onClick={copy}
      className="size-6! [&>svg]:size-3.5"
    />
  )
}
