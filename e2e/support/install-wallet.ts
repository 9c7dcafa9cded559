import { randomBytes, randomUUID } from 'node:crypto'
import type { BrowserContext } from '@playwright/test'
import { toHex } from 'viem'
import { announceWallet } from './announce-wallet.ts'
import { createWalletCore, type WalletChains, walletError } from './wallet-core.ts'

/** Answers in the wallet's place. `proceed` does what the wallet would have done. */
type Script = (params: unknown[], proceed: (params?: unknown[]) => Promise<unknown>) => unknown

const send = 'eth_sendTransaction'
const rejection = () => walletError(4001, 'User rejected the request.')

/** Adds "Test Wallet" to every page of the context. Its key and state stay in Node. */
export async function installWallet(context: BrowserContext, chains: WalletChains) {
  const requests: { method: string; params: unknown[]; chainId: number }[] = []
  const hashes: string[] = []
  const scripts: { method: string; script: Script }[] = []
  // A page that is closing or loading misses the event, as it would with an extension.
  const core = createWalletCore(chains, (...event) =>
    Promise.allSettled(
      context
        .pages()
        .map((page) => page.evaluate((args) => window.emitTestWalletEvent(...args), event)),
    ),
  )

  await context.exposeFunction('askTestWallet', async ({ method, params = [] }) => {
    requests.push({ method, params, chainId: core.chainId() })
    const proceed = async (changed = params) => {
      const result = await core.answer(method, changed)
      if (method === send) hashes.push(result)
      return result
    }
    const index = scripts.findIndex((entry) => entry.method === method)
    const script = index === -1 ? undefined : scripts.splice(index, 1)[0].script
    try {
      return { result: await (script ? script(params, proceed) : proceed()) }
    } catch (error) {
      const { code = -32603, details, message, data } = error
      return { error: { code, message: details ?? message, data } }
    }
  })
  await context.addInitScript(announceWallet, randomUUID())

  /** Scripts queue up: each answers one request for its method. */
  const onNext = (method: string, script: Script) => void scripts.push({ method, script })

  return {
    address: core.account.address,
    /** For acting behind the page's back, such as replacing a pending transaction. */
    account: core.account,
    requests,
    requestsFor: (method: string) => requests.filter((request) => request.method === method),
    /** The transactions that were really broadcast. */
    hashes,
    chainId: core.chainId,
    switchChain: core.switchChain,
    disconnect: core.disconnect,
    upgrade: core.upgrade,
    onNext,
    rejectNext: (method = send) => onNext(method, () => Promise.reject(rejection())),
    failNext(method = send, { broadcast = false } = {}) {
      onNext(method, async (_, proceed) => {
        if (broadcast) await proceed()
        throw walletError(-32603, 'Internal JSON-RPC error.')
      })
    },
    /** Keeps the prompt open until the test decides. */
    holdNext(method = send) {
      const opened = deferred()
      const approved = deferred()
      onNext(method, async (params, proceed) => {
        opened.resolve(params)
        if (await approved.promise) return proceed()
        throw rejection()
      })
      return {
        opened: opened.promise,
        release: () => approved.resolve(true),
        reject: () => approved.resolve(false),
      }
    },
    /** Returns the hash that the next send will answer with. Nothing is broadcast. */
    neverMineNext() {
      const hash = toHex(randomBytes(32))
      onNext(send, () => hash)
      return hash
    },
    /** The next switch is answered at once, but the wallet moves only on release. */
    switchLateNext() {
      const asked = deferred()
      onNext('wallet_switchEthereumChain', ([{ chainId }]) => {
        core.requireKnownChain(Number(chainId))
        asked.resolve(Number(chainId))
        return null
      })
      return { asked: asked.promise, release: () => asked.promise.then(core.switchChain) }
    },
  }
}

function deferred() {
  let resolve: (value: unknown) => void
  const promise = new Promise((settle) => {
    resolve = settle
  })
  return { promise, resolve }
}
