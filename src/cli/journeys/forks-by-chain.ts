import { repeatedChain } from '#sandbox/chain/local-chains.ts'
import { withFork } from './with-fork.ts'

/** Finds the URL for a journey's chain. One that names no forked chain gets the first. */
export async function forksByChain(urls: string[], signal: AbortSignal) {
  const ids: number[] = []
  if (urls.length > 1) {
    for (const url of urls) ids.push(await withFork(url, signal, (fork) => fork.id()))
  }
  const fault = repeatedChain(ids)
  if (fault) throw fault
  return (chainId: number | undefined) => urls.find((_, index) => ids[index] === chainId) ?? urls[0]
}
