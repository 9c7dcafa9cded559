import { createRequire } from 'node:module'
import {
  concat,
  createTestClient,
  encodeAbiParameters,
  encodeDeployData,
  encodeFunctionData,
  encodePacked,
  getAbiItem,
  getAddress,
  http,
  keccak256,
  maxUint256,
  pad,
  parseAbiParameters,
  publicActions,
  size,
  toHex,
  walletActions,
  zeroAddress,
} from 'viem'
import {
  entryPoint08Address as entryPoint,
  getUserOperationHash,
  toPackedUserOperation,
} from 'viem/account-abstraction'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { fundMethod } from '#core/evm/fund-on-fork.ts'

const load = createRequire(import.meta.url)
const erc4337 = (name) => load(`@account-abstraction/contracts/artifacts/${name}.json`)
const safe = (name, folder = '.') =>
  load(
    `@safe-global/safe-smart-account/build/artifacts/contracts/${folder}/${name}.sol/${name}.json`,
  )
const metaMask = (name) => ({
  abi: load('@metamask/delegation-abis')[name],
  bytecode: load('@metamask/delegation-abis/bytecode')[name],
})
const delegationManager = '0xdb9B1e94B5b69Df7e401DDbedE43491141047dB3'
const encode = ({ abi }, functionName, ...args) => encodeFunctionData({ abi, functionName, args })
const newKey = () => privateKeyToAccount(generatePrivateKey())

/**
 * Deploys the makers' own contracts on a sandbox chain. Each account that it then makes holds
 * 100 ETH and 10,000 USDC, and has `send(calls)`, which resolves to a mined transaction's hash.
 */
export async function deploySmartAccounts(rpcUrl) {
  const node = createTestClient({
    mode: 'anvil',
    transport: http(rpcUrl, { retryCount: 0 }),
    pollingInterval: 10,
    cacheTime: 0,
  })
    .extend(publicActions)
    .extend(walletActions)
  const chainId = await node.getChainId()
  const fund = (address) => node.request({ method: fundMethod, params: [address] })
  const relayer = newKey()
  await fund(relayer.address)

  // The gas is fixed, so that a call that fails is mined all the same.
  async function mine(request, account = relayer) {
    const hash = await node.sendTransaction({ account, chain: null, gas: 12_000_000n, ...request })
    return node.waitForTransactionReceipt({ hash, checkReplacement: false })
  }
  const relay = async (request, account) => (await mine(request, account)).transactionHash
  const deploy = async ({ abi, bytecode }, ...args) =>
    getAddress((await mine({ data: encodeDeployData({ abi, bytecode, args }) })).contractAddress)
  const read = (address, { abi }, functionName, ...args) =>
    node.readContract({ address, abi, functionName, args })

  /** For a contract known by its address. The constructor runs there, for its code and its effects. */
  async function deployAt(address, { abi, bytecode }, ...args) {
    if (await node.getCode({ address })) return
    await node.setCode({ address, bytecode: encodeDeployData({ abi, bytecode, args }) })
    const { data } = await node.call({ to: address })
    await mine({ to: address })
    await node.setCode({ address, bytecode: data })
  }

  const EntryPoint = erc4337('EntryPoint')
  await deployAt(entryPoint, EntryPoint)

  const [Account, Factory] = [erc4337('SimpleAccount'), erc4337('SimpleAccountFactory')]
  const [Safe, SafeFactory] = [safe('Safe'), safe('SafeProxyFactory', 'proxies')]
  const MultiSend = safe('MultiSendCallOnly', 'libraries')
  const factory = await deploy(Factory, entryPoint)
  const delegate = await deploy(erc4337('Simple7702Account'))
  const singleton = await deploy(Safe)
  const safeFactory = await deploy(SafeFactory)
  const multiSend = await deploy(MultiSend)
  const handler = await deploy(safe('CompatibilityFallbackHandler', 'handler'))

  const execute = (calls) =>
    calls.length === 1
      ? encode(Account, 'execute', calls[0].to, calls[0].value, calls[0].data)
      : encode(
          Account,
          'executeBatch',
          calls.map(({ to, value, data }) => ({ target: to, value, data })),
        )

  /** Mines signed user operations, of any accounts, in one transaction. */
  const bundle = (operations) =>
    relay({ to: entryPoint, data: encode(EntryPoint, 'handleOps', operations, relayer.address) })

  function withOperations(address, owner, creation = {}) {
    /** `ahead` counts the account's operations that go before it in the same bundle. */
    async function operation(calls, ahead = 0n) {
      const isNew = ahead === 0n && !(await node.getCode({ address }))
      const userOperation = {
        ...(isNew && creation),
        sender: address,
        nonce: (await read(entryPoint, EntryPoint, 'getNonce', address, 0n)) + ahead,
        callData: execute(calls),
        callGasLimit: 1_000_000n,
        verificationGasLimit: 1_000_000n,
        preVerificationGas: 50_000n,
        maxFeePerGas: 2_000_000_000n,
        maxPriorityFeePerGas: 1_000_000_000n,
      }
      const version = { entryPointAddress: entryPoint, entryPointVersion: '0.8' }
      const hash = getUserOperationHash({ chainId, ...version, userOperation })
      return toPackedUserOperation({ ...userOperation, signature: await owner.sign({ hash }) })
    }
    return { address, owner, operation, send: async (calls) => bundle([await operation(calls)]) }
  }

  async function keyDelegatingTo(address) {
    const owner = newKey()
    await fund(owner.address)
    const authorization = await owner.signAuthorization({ address, chainId, nonce: 0 })
    await mine({ to: owner.address, authorizationList: [authorization] })
    return owner
  }

  return {
    node,
    relay,
    bundle,

    /** A SimpleAccount, which its first operation deploys. */
    async userOperation() {
      const owner = newKey()
      const address = await read(factory, Factory, 'getAddress', owner.address, 0n)
      await fund(address)
      const factoryData = encode(Factory, 'createAccount', owner.address, 0n)
      return withOperations(address, owner, { factory, factoryData })
    },

    /** A key that delegates to Simple7702Account. `send` is relayed, and `sendItself` is not. */
    async delegation() {
      const owner = await keyDelegatingTo(delegate)
      const { address } = owner
      return {
        ...withOperations(address, owner),
        sendItself: (calls) => relay({ to: address, data: execute(calls) }, owner),
      }
    },

    /** A key that delegates to MetaMask's account. `send` is relayed through its DelegationManager. */
    async metaMask() {
      const [Manager, DeleGator] = ['DelegationManager', 'EIP7702StatelessDeleGator'].map(metaMask)
      await deployAt(delegationManager, Manager, relayer.address)
      const owner = await keyDelegatingTo(await deploy(DeleGator, delegationManager, entryPoint))
      const { address } = owner
      const leave = {
        delegate: relayer.address,
        delegator: address,
        authority: toHex(maxUint256),
        caveats: [],
        salt: 0n,
      }
      const structHash = await read(delegationManager, Manager, 'getDelegationHash', {
        ...leave,
        signature: '0x',
      })
      const domain = await read(delegationManager, Manager, 'getDomainHash')
      const signature = await owner.sign({
        hash: keccak256(concat(['0x1901', domain, structHash])),
      })
      const [type] = getAbiItem({ abi: Manager.abi, name: 'getDelegationHash' }).inputs
      const context = encodeAbiParameters(
        [{ ...type, type: 'tuple[]' }],
        [[{ ...leave, signature }]],
      )

      const inMode = (calls, { isLenient = false } = {}) => [
        pad(isLenient ? '0x0101' : '0x0100', { dir: 'right' }),
        encodeAbiParameters(parseAbiParameters('(address to, uint256 value, bytes data)[]'), [
          calls,
        ]),
      ]
      return {
        address,
        owner,
        send(calls, options) {
          const [mode, batch] = inMode(calls, options)
          const data = encode(Manager, 'redeemDelegations', [context], [mode], [batch])
          return relay({ to: delegationManager, data })
        },
        sendItself: (calls, options) =>
          relay(
            { to: address, data: encode(DeleGator, 'execute', ...inMode(calls, options)) },
            owner,
          ),
      }
    },

    /** A Safe with one owner. With a `safeTxGas`, a call that fails does not revert the whole. */
    async safe({ isDeployed = true } = {}) {
      const owner = newKey()
      const none = zeroAddress
      const setup = encode(Safe, 'setup', [owner.address], 1n, none, '0x', handler, none, 0n, none)
      const create = [SafeFactory, 'createProxyWithNonce', singleton, setup, 0n]
      const address = await read(safeFactory, ...create)
      await fund(address)
      if (isDeployed) await mine({ to: safeFactory, data: encode(...create) })

      async function send(calls, { safeTxGas = 1_000_000n } = {}) {
        const packed = calls.map(({ to, value, data }) =>
          encodePacked(
            ['uint8', 'address', 'uint256', 'uint256', 'bytes'],
            [0, to, value, BigInt(size(data)), data],
          ),
        )
        const call =
          calls.length === 1
            ? [calls[0].to, calls[0].value, calls[0].data, 0]
            : [multiSend, 0n, encode(MultiSend, 'multiSend', concat(packed)), 1]
        const fields = [...call, safeTxGas, 0n, 0n, none, none]
        const nonce = await read(address, Safe, 'nonce')
        const hash = await read(address, Safe, 'getTransactionHash', ...fields, nonce)
        const data = encode(Safe, 'execTransaction', ...fields, await owner.sign({ hash }))
        return relay({ to: address, data })
      }

      /** The Safe's ERC-1271 signature of a hash. */
      const sign = ({ hash }) =>
        owner.signTypedData({
          domain: { chainId, verifyingContract: address },
          types: { SafeMessage: [{ name: 'message', type: 'bytes' }] },
          primaryType: 'SafeMessage',
          message: { message: hash },
        })
      const creation = { factory: safeFactory, factoryData: encode(...create) }
      return { address, owner, send, sign, creation }
    },
  }
}
