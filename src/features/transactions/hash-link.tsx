import { ExternalLink } from 'lucide-react'
import type { Hash } from 'viem'
import { usePlayground } from '#state/use-playground.ts'
import { Address } from '#ui/address.tsx'
import { useCardPlace } from './use-card-place.ts'

/** A transaction's hash, with a link where its chain has an explorer. */
export function HashLink({ chainId, hash }: { chainId: number; hash: Hash }) {
  const { chains } = usePlayground()
  const explorer = chains.at(useCardPlace(), chainId)?.blockExplorers?.default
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
