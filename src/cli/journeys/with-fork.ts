import { JourneyChain } from '#core/journeys/journey-chain.ts'
import { startFork } from '#sandbox/chain/start-anvil.ts'

/** Gives `work` a fork of its own, so that no run sees what another did. It rejects if the source failed the fork. */
export async function withFork<Result>(
  forkUrl: string,
  signal: AbortSignal,
  work: (chain: JourneyChain) => Promise<Result>,
): Promise<Result> {
  const fork = await startFork(forkUrl, signal)
  // The run then ends soon, and still rejects what it left pending on the backend.
  fork.sourceFailed.addEventListener('abort', fork.stop)
  const result = await work(new JourneyChain('fork', fork.url)).finally(fork.stop)
  fork.sourceFailed.throwIfAborted()
  return result
}
