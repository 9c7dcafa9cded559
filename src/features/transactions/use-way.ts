import { useQuery } from '@tanstack/react-query'
import { useConnection } from 'wagmi'
import type { Way } from '#core/commit/way.ts'
import type { Card } from '#core/thread/cards.ts'
import { usePlayground } from '#state/use-playground.ts'
import { useWorkspace } from '#state/workspace.ts'

/** Which way Commit would send a batch, once the wallet has said. A failure asks it again. */
export function useWay(
  { key, state, request }: Card,
  lastError: Error | undefined,
): Way | undefined {
  const { commits, threads } = usePlayground()
  const { info } = useWorkspace()
  const { connector, address, chainId, status } = useConnection()
  const isChoice = state === 'Ready' && request.length > 1
  const wallet = [connector?.uid, address, chainId, status]
  const { data } = useQuery({
    queryKey: ['way', info?.id, key, request.map((step) => step.state), wallet, lastError?.message],
    queryFn: async () => (info ? commits.wayOf(threads.of(info).origin(), request) : 'one-by-one'),
    enabled: isChoice,
    networkMode: 'always',
    gcTime: 0,
  })
  return isChoice ? data : 'one-by-one'
}
