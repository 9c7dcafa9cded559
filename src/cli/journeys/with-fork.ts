import { JourneyChain } from '#core/journeys/journey-chain.ts'
import { startFork } from '#sandbox/chain/start-anvil.ts'

/** Gives `work` a fork of its own, so that no run sees what another did. */
export async function withFork<Result>(
  forkUrl: string,
  signal: AbortSignal,
  work: (chain: JourneyChain) => Promise<Result>,
): Promise<Result> {
  const fork = await startFork(forkUrl, signal)
  return work(new JourneyChain('fork', fork.url)).finally(fork.stop)
}
