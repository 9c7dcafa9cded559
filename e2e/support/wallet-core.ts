import { createRequire } from 'node:module'
import {
  concat,
  createWalletClient,
  encodeFunctionData,
  type Hex,
  http,
  isAddressEqual,
  isHex,
  numberToHex,
} from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { gasLimitFor } from '#core/evm/gas-limit.ts'
import { isLoopback } from './is-loopback.ts'

const delegate = createRequire(import.meta.url)(
  '@account-abstraction/contracts/artifacts/Simple7702Account.json',
)
const delegateAddress = '0x7702770277027702770277027702770277027702'

export type WalletChains = {
  /** The chain that the wallet starts on. */
  chainId: number
  /** The RPC URL of each chain that it knows. With `null` it can be on a chain but not read it. */
  chains: Record<number, string | null>
}

export function walletError(code: number, message: string) {
  return Object.assign(new Error(message), { code })
}

/** A wallet with a random key, whose user approves everything. */
export function createWalletCore(
  options: WalletChains,
  emit: (event: string, value: unknown) => Promise<unknown>,
) {
  const account = privateKeyToAccount(generatePrivateKey())
  const chains = { [options.chainId]: null, ...options.chains }
  let { chainId } = options
  let connected = false
  /** Each bundle's transaction, by id. Absent until the account has been upgraded. */
  let bundles: Map<string, Hex> | undefined

  function client() {
    const url = chains[chainId]
    if (!url) throw walletError(4901, `The wallet has no connection to chain ${chainId}.`)
    return createWalletClient({ account, transport: http(url, { retryCount: 0 }) })
  }

  function requireAccount(address: Hex) {
    if (connected && isAddressEqual(address, account.address)) return
    throw walletError(4100, 'The account has not been authorised.')
  }

  function requireCurrentChain(named?: string | number) {
    if (named === undefined || Number(named) === chainId) return
    throw walletError(-32602, `The request names chain ${Number(named)}, not ${chainId}.`)
  }

  function requireKnownChain(id: number) {
    if (!(id in chains)) throw walletError(4902, `Unrecognized chain ID ${id}.`)
  }

  async function switchChain(id: number) {
    requireKnownChain(id)
    if (id === chainId) return
    chainId = id
    await emit('chainChanged', numberToHex(id))
  }

  const accounts = () => (connected ? [account.address] : [])

  async function setConnected(value: boolean) {
    if (connected === value) return
    connected = value
    await emit('accountsChanged', accounts())
  }

  const methods = {
    // An account that could be upgraded is `ready`, as in MetaMask.
    wallet_getCapabilities: () => ({
      [numberToHex(chainId)]: { atomic: { status: bundles ? 'supported' : 'ready' } },
    }),
    async wallet_sendCalls({ from, chainId: named, calls }) {
      if (!bundles) throw walletError(5750, 'The upgrade was declined.')
      const batch = calls.map(({ to, value, data }) => ({ target: to, value: BigInt(value), data }))
      const data = encodeFunctionData({ ...delegate, functionName: 'executeBatch', args: [batch] })
      const id = numberToHex(bundles.size + 1)
      bundles.set(id, await methods.eth_sendTransaction({ from, to: from, data, chainId: named }))
      return { id }
    },
    async wallet_getCallsStatus(id) {
      const hash = bundles?.get(id)
      if (!hash) throw walletError(5730, 'Unknown bundle id.')
      const receipt = await client().request({
        method: 'eth_getTransactionReceipt',
        params: [hash],
      })
      if (!receipt) return { id, status: 100 }
      return { id, atomic: true, status: receipt.status === '0x1' ? 200 : 500, receipts: [receipt] }
    },
    eth_chainId: () => numberToHex(chainId),
    eth_accounts: accounts,
    eth_requestAccounts: () => setConnected(true).then(accounts),
    async wallet_requestPermissions() {
      await setConnected(true)
      const caveats = [{ type: 'restrictReturnedAccounts', value: accounts() }]
      return [{ parentCapability: 'eth_accounts', caveats }]
    },
    wallet_revokePermissions: () => setConnected(false),
    wallet_switchEthereumChain: (chain) => switchChain(Number(chain.chainId)),
    wallet_addEthereumChain({ chainId: id, rpcUrls = [] }) {
      if (rpcUrls.length === 0 || !rpcUrls.every(isLoopback)) {
        throw walletError(-32602, 'The test wallet accepts only loopback RPC URLs.')
      }
      chains[Number(id)] = rpcUrls[0]
      return switchChain(Number(id))
    },
    personal_sign(message, address) {
      requireAccount(address)
      return account.signMessage({ message: isHex(message) ? { raw: message } : message })
    },
    eth_signTypedData_v4(address, json) {
      requireAccount(address)
      const typedData = JSON.parse(json)
      const named = typedData.domain?.chainId
      requireCurrentChain(named)
      // viem leaves a chain id that is spelled as text out of the domain's type.
      if (named !== undefined) typedData.domain.chainId = Number(named)
      return account.signTypedData(typedData)
    },
    async eth_sendTransaction({ from, to, data, chainId: named, nonce, ...rest }) {
      requireAccount(from)
      requireCurrentChain(named)
      const amounts = ['value', 'gas', 'gasPrice', 'maxFeePerGas', 'maxPriorityFeePerGas']
        .filter((name) => rest[name] !== undefined)
        .map((name) => [name, BigInt(rest[name])])
      const call = { to, data, value: BigInt(rest.value ?? 0) }
      return client().sendTransaction({
        chain: null,
        gas: rest.gas ? undefined : await gasLimitFor(client(), from, call),
        to,
        data,
        nonce: nonce === undefined ? undefined : Number(nonce),
        ...Object.fromEntries(amounts),
      })
    },
  }

  return {
    account,
    chainId: () => chainId,
    requireKnownChain,
    switchChain,
    /** Delegates the account to Simple7702Account (EIP-7702), after which it sends bundles. */
    async upgrade() {
      const setCode = (...params) => client().request({ method: 'anvil_setCode', params })
      await setCode(delegateAddress, delegate.deployedBytecode)
      await setCode(account.address, concat(['0xef0100', delegateAddress]))
      bundles = new Map()
    },
    disconnect: () => setConnected(false),
    async answer(method: string, params: unknown[]) {
      if (Object.hasOwn(methods, method)) return (await methods[method](...params)) ?? null
      if (!/^(eth|net|web3)_(?!sign|send)/.test(method))
        throw walletError(4200, `${method} is not supported.`)
      return client().request({ method, params })
    },
  }
}
