import { clsx } from 'clsx'
import { createContext, use, useState } from 'react'
import { shortHex } from '#core/base/format.ts'
import { CopyButton } from './copy-button.tsx'

/** The addresses from which one shown inside must be told apart. */
export const NearbyAddresses = createContext<readonly string[]>([])

/** An address or a hash: short until it is clicked, then whole. */
export function Address({ value, name }: { value: string; name?: string | undefined }) {
  const [isWhole, setWhole] = useState(false)
  const nearby = use(NearbyAddresses)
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
          {isWhole ? value : shortHex(value, nearby)}
        </span>
      </button>
      {isWhole && <CopyButton label="Copy" text={value} />}
    </span>
  )
}
