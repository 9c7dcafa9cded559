import { clsx } from 'clsx'
import { useState } from 'react'
import { shortHex } from '#core/base/format.ts'
import { CopyButton } from './copy-button.tsx'

/** An address or a hash: short until it is clicked, then whole. */
export function Address({ value, name }: { value: string; name?: string | undefined }) {
  const [isWhole, setWhole] = useState(false)
  return (
    <span className="inline-flex min-w-0 max-w-full items-center gap-1">
      <button
        type="button"
        title={value}
        aria-expanded={isWhole}
        onClick={() => setWhole(!isWhole)}
        className="wrap-anywhere min-w-0 rounded text-left decoration-dotted underline-offset-2 hover:underline"
      >
        {name && <span className="mr-1.5">{name}</span>}
        <span
          className={clsx('font-mono text-xs', name && 'text-muted', !isWhole && 'inline-block')}
        >
          {isWhole ? value : shortHex(value)}
        </span>
      </button>
      {isWhole && <CopyButton label="Copy" text={value} />}
    </span>
  )
}
