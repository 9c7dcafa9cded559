import { isLoopback } from '../../base/backend-url.ts'
import { PlaygroundError } from '../../base/errors.ts'

/** Pinned, so that a change to the registry cannot change what a card says. */
export const publicRegistry =
  'https://raw.githubusercontent.com/ethereum/clear-signing-erc7730-registry/3b66ba289cd3988ea791346629445f9ab6ae86f3/'

/** `off`, or the folder that holds a registry's index files. */
export function parseRegistryChoice(typed: string): string {
  const text = typed.trim()
  if (text.toLowerCase() === 'off') return 'off'
  const url = URL.canParse(text) ? new URL(text) : undefined
  const isSafe = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(text))
  if (!url || !isSafe || url.username || url.password || url.search) {
    throw new PlaygroundError('bad-input', 'That is not the URL of a descriptor registry.', {
      hint: 'Give the folder that holds index.calldata.json, with no key in it: https://, or http:// on this machine.',
    })
  }
  return url.origin + url.pathname.replace(/(\/index\.\w+\.json)?\/*$/, '/').replace(/\/+$/, '/')
}

const sandboxChainId = 31_337

/** The registry to ask about a chain, if any. A fork has its real chain's id, and its contracts. */
export function registryFor(chainId: number, choice = publicRegistry): string | undefined {
  return choice === 'off' || chainId === sandboxChainId ? undefined : choice
}
