import { Check, Copy, X } from 'lucide-react'
import { useState } from 'react'
import { IconButton } from './button.tsx'

const icons = { idle: Copy, copied: Check, failed: X }

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [state, setState] = useState<keyof typeof icons>('idle')
  async function copy() {
    setState(
      await navigator.clipboard.writeText(text).then(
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
