import { hasCode, messageOf, PlaygroundError } from '#core/errors.ts'
import { JourneyChain } from '#core/journeys/journey-chain.ts'
import { startFork } from '#sandbox/chain/start-anvil.ts'

/** Providers put their keys in a URL's path, query or user, and may quote one alone in an error. */
export function secretsIn(forkUrl: string): string[] {
  const { href, pathname, searchParams, username, password } = new URL(forkUrl)
  // Shorter parts are words such as "mainnet", and hiding those would garble reports.
  const parts = [...pathname.split('/'), ...searchParams.values(), username]
  return [forkUrl, href, password, ...parts.filter(({ length }) => length >= 10)]
}

/** Gives `work` a fork of its own, so that no run sees what another did. */
export async function withFork<Result>(
  forkUrl: string,
  signal: AbortSignal,
  work: (chain: JourneyChain) => Promise<Result>,
): Promise<Result> {
  const fork = await startFork(forkUrl, signal).catch((cause) => {
    signal.throwIfAborted()
    if (hasCode(cause, 'no-anvil')) throw cause
    throw new PlaygroundError('chain', 'The chain could not be forked.', {
      hint: 'Check that --fork-url is a JSON-RPC endpoint that answers.',
      detail: messageOf(cause),
    })
  })
  return work(new JourneyChain('fork', fork.url)).finally(fork.stop)
}
