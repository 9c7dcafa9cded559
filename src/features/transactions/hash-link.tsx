import { ExternalLink } from 'lucide-react'
import type { Hash } from 'viem'
import { Address } from '#ui/address.tsx'
import { useCardSetting } from './card-setting.ts'

/** A transaction's hash, with a link where its chain has an explorer. */
export function HashLink({ chainId, hash }: { chainId: number; hash: Hash }) {
  const explorer = useCardSetting().explorersOf(chainId)?.default
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5">
      <Address value={hash} />
      {explorer && (
        <a
          href={`${explorer.url}/tx/${hash}`}
          target="_blank"
          rel="noreferrer"
          aria-label={`Open in ${explorer.name}`}
          className="text-accent"
        >
          <ExternalLink className="size-3.5" />
        </a>
      )}
    </span>
  )
}
