import { type Address, type Chain, type EIP1193Provider, numberToHex, stringToHex } from 'viem'
import { createStore } from 'zustand/vanilla'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { shortHex } from '#core/base/format.ts'
import { hashSchema, hexSchema } from '#core/base/schemas.ts'
import { sleep } from '#core/base/sleep.ts'
import type { Wallet } from '#core/commit/wallet.ts'
import type { NetworkPrompt } from '#core/review/card-notes.ts'
import type { Chains, Place } from './chains.ts'
import { createBundles } from './wallet-bundles.ts'
import { explainPrompt, hasErrorCode } from './wallet-errors.ts'

const unknownChain = 4902
/** Some wallets answer a switch before they have made it. */
const switchWaitMs = 15_000

function notReady(message: string, cause?: unknown): PlaygroundError {
  return new PlaygroundError('wallet-not-ready', message, {
    hint: 'Set it in the wallet, then try again.',
    detail: cause === undefined ? undefined : messageOf(cause),
  })
}

export async function chainIdOf(provider: EIP1193Provider): Promise<number> {
  return Number(await provider.request({ method: 'eth_chainId' }))
}

async function accountOf(provider: EIP1193Provider): Promise<Address> {
  const [account] = await provider.request({ method: 'eth_accounts' })
  if (account) return account
  throw new PlaygroundError('wallet-not-ready', 'Your wallet is locked, or shares no account.', {
    hint: 'Unlock it, then try again.',
  })
}

async function askToSwitch(
  provider: EIP1193Provider,
  id: number,
  chain: Chain | undefined,
  whileOpen: (asks: NetworkPrompt['asks'], answer: Promise<unknown>) => Promise<unknown>,
) {
  // A locked wallet would ask for its password, and seem to be asking about the network.
  await accountOf(provider)
  const chainId = numberToHex(id)
  const switchChain = () =>
    whileOpen(
      'switch to',
      provider.request({ method: 'wallet_switchEthereumChain', params: [{ chainId }] }),
    )
  try {
    await switchChain()
  } catch (error) {
    if (!hasErrorCode(error, unknownChain)) throw error
    if (!chain) {
      throw new PlaygroundError('wallet-not-ready', `Your wallet does not know chain ${id}.`, {
        hint: 'Add the chain under Chains, then try again.',
      })
    }
    const { name: chainName, nativeCurrency, rpcUrls } = chain
    const added = { chainId, chainName, nativeCurrency, rpcUrls: rpcUrls.default.http }
    await whileOpen('add', provider.request({ method: 'wallet_addEthereumChain', params: [added] }))
    if ((await chainIdOf(provider)) !== id) await switchChain()
  }
}

interface Parts {
  chains: Chains
  signing(place: Place): { chainId: number } | undefined
  provider(place: Place): Promise<EIP1193Provider>
  refuseInFrame(): void
}

export function createBrowserWallet({
  chains,
  signing,
  provider: walletProvider,
  refuseInFrame,
}: Parts) {
  const networkPrompts = createStore<readonly NetworkPrompt[]>(() => [])

  const promptFor =
    (chainId: number) => (asks: NetworkPrompt['asks'], answer: Promise<unknown>) => {
      const prompt = { asks, chainId, chainName: chains.nameOf(chainId) }
      networkPrompts.setState((open) => [...open, prompt], true)
      return answer.finally(() =>
        networkPrompts.setState((open) => open.filter((other) => other !== prompt), true),
      )
    }

  /** Resolves once both the wallet and the page's view of it are on the chain. */
  async function switchChain(place: Place, chainId: number): Promise<void> {
    const provider = await walletProvider(place)
    if ((await chainIdOf(provider)) !== chainId) {
      await askToSwitch(provider, chainId, chains.byId(chainId), promptFor(chainId)).catch(
        (error) => {
          if (error instanceof PlaygroundError) throw error
          throw notReady(`The wallet did not switch to ${chains.nameOf(chainId)}.`, error)
        },
      )
    }
    const deadline = Date.now() + switchWaitMs
    while ((await chainIdOf(provider)) !== chainId || signing(place)?.chainId !== chainId) {
      if (Date.now() > deadline)
        throw notReady(`The wallet is still not on ${chains.nameOf(chainId)}.`)
      await sleep(100)
    }
  }

  async function providerFor(place: Place, { chainId, from }: { chainId: number; from: Address }) {
    refuseInFrame()
    try {
      const provider = await walletProvider(place)
      if ((await accountOf(provider)).toLowerCase() !== from.toLowerCase()) {
        throw notReady(`The wallet is not on account ${shortHex(from)}.`)
      }
      if ((await chainIdOf(provider)) !== chainId) {
        throw notReady(`The wallet is not on ${chains.nameOf(chainId)}.`)
      }
      return provider
    } catch (error) {
      throw error instanceof PlaygroundError
        ? error
        : notReady('The wallet does not answer.', error)
    }
  }

  /** Talks to the provider directly, because viem's actions may repeat a send that failed. */
  const inBrowser = (place: Place): Wallet => ({
    async prepare(signer) {
      refuseInFrame()
      await switchChain(place, signer.chainId)
      await providerFor(place, signer)
    },

    async send(call) {
      const provider = await providerFor(place, call)
      const { from, to, data } = call
      // Nonce, gas and fees are the wallet's to choose: a staged gas limit can be too low.
      const transaction = {
        from,
        to,
        data,
        value: numberToHex(call.value),
        chainId: numberToHex(call.chainId),
      }
      const hash = await provider
        .request({ method: 'eth_sendTransaction', params: [transaction] })
        .catch(explainPrompt)
      return hashSchema.safeParse(hash).data
    },

    bundles: createBundles(
      () => walletProvider(place),
      (signer) => providerFor(place, signer),
    ),

    async sign(message) {
      const provider = await providerFor(place, message)
      const asking =
        message.kind === 'personal'
          ? provider.request({ method: 'personal_sign', params: [message.bytes, message.from] })
          : provider.request({
              method: 'eth_signTypedData_v4',
              params: [message.from, message.json],
            })
      const signature = hexSchema.parse(await asking.catch(explainPrompt))
      // Such a signature could move the other key's funds. Where we cannot tell, the backend decides.
      const isForeign = await import('./other-signer.ts')
        .then(({ isByAnotherKey }) => isByAnotherKey(provider, message, signature))
        .catch(() => false)
      if (!isForeign) return signature
      throw new PlaygroundError('another-key', 'The wallet signed with another key.', {
        hint: 'Check its account, then ask the App again.',
      })
    },
  })

  async function signText(place: Place, address: Address, text: string) {
    refuseInFrame()
    const provider = await walletProvider(place)
    return provider
      .request({ method: 'personal_sign', params: [stringToHex(text), address] })
      .catch(explainPrompt)
  }

  return { networkPrompts, switchChain, inBrowser, signText }
}
