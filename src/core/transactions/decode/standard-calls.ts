import { type Address, type DecodeFunctionDataReturnType, parseAbi } from 'viem'
import type { Call } from '../request.ts'
import type { Asset } from '../simulate/chain-simulation.ts'
import { type ContractFacts, permit2 } from './contract-facts.ts'
import type { Intent } from './intent.ts'

export const tokenAbi = parseAbi([
  'function transfer(address to, uint256 amount)',
  'function transferFrom(address from, address to, uint256 amount)',
  'function approve(address spender, uint256 amount)',
  'function increaseAllowance(address spender, uint256 amount)',
  'function permit(address owner, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s)',
  'function setApprovalForAll(address operator, bool approved)',
  'function safeTransferFrom(address from, address to, uint256 id)',
  'function safeTransferFrom(address from, address to, uint256 id, bytes data)',
  'function safeTransferFrom(address from, address to, uint256 id, uint256 amount, bytes data)',
  'function safeBatchTransferFrom(address from, address to, uint256[] ids, uint256[] amounts, bytes data)',
  'function deposit()',
  'function withdraw(uint256 amount)',
  'function deposit(uint256 assets, address receiver)',
  'function mint(uint256 shares, address receiver)',
  'function withdraw(uint256 assets, address receiver, address owner)',
  'function redeem(uint256 shares, address receiver, address owner)',
])

export const permit2Abi = parseAbi([
  'struct Details { address token; uint160 amount; uint48 expiration; uint48 nonce; }',
  'function approve(address token, address spender, uint160 amount, uint48 expiration)',
  'function permit(address owner, (Details details, address spender, uint256 sigDeadline) single, bytes signature)',
  'function permit(address owner, (Details[] details, address spender, uint256 sigDeadline) batch, bytes signature)',
  'function transferFrom(address from, address to, uint160 amount, address token)',
  'function lockdown((address token, address spender)[] approvals)',
])

const exactIn =
  '(uint256 amountIn, uint256 amountOutMin, address[] path, address to, uint256 deadline)'
const exactOut =
  '(uint256 amountOut, uint256 amountInMax, address[] path, address to, uint256 deadline)'
const payable = '(uint256 amountOut, address[] path, address to, uint256 deadline)'

export const routerAbi = parseAbi([
  `function swapExactTokensForTokens${exactIn}`,
  `function swapExactTokensForTokensSupportingFeeOnTransferTokens${exactIn}`,
  `function swapExactTokensForETH${exactIn}`,
  `function swapExactTokensForETHSupportingFeeOnTransferTokens${exactIn}`,
  `function swapTokensForExactTokens${exactOut}`,
  `function swapTokensForExactETH${exactOut}`,
  `function swapExactETHForTokens${payable}`,
  `function swapExactETHForTokensSupportingFeeOnTransferTokens${payable}`,
  `function swapETHForExactTokens${payable}`,
  'function addLiquidity(address a, address b, uint256 amountA, uint256 amountB, uint256 minA, uint256 minB, address to, uint256 deadline)',
  'function addLiquidityETH(address token, uint256 amount, uint256 min, uint256 minETH, address to, uint256 deadline)',
  'function removeLiquidity(address a, address b, uint256 liquidity, uint256 minA, uint256 minB, address to, uint256 deadline)',
  'function removeLiquidityETH(address token, uint256 liquidity, uint256 min, uint256 minETH, address to, uint256 deadline)',
])

/** Returns nothing where the contract is not of the kind that the selector suggests. */
export function readTokenCall(
  { functionName, args }: DecodeFunctionDataReturnType<typeof tokenAbi>,
  { to: token, value }: Call,
  facts: ContractFacts | undefined,
): Intent | undefined {
  const vault = (
    action: 'deposit' | 'mint' | 'withdraw' | 'redeem',
    amount: bigint,
    to: Address,
  ) =>
    facts && !facts.asset
      ? undefined
      : ({ kind: 'vault', action, vault: token, asset: facts?.asset, amount, to } as const)
  const isWrapper = /^W(ETH|POL|MATIC|BNB|AVAX|XDAI)$/.test(facts?.symbol ?? '')

  switch (functionName) {
    case 'transfer':
      return { kind: 'send', asset: token, to: args[0], amount: args[1] }
    // ERC-721 shares these two selectors with ERC-20, with an id in place of the amount.
    case 'transferFrom':
      return facts?.isNft
        ? { kind: 'send-nft', token, owner: args[0], to: args[1], items: [{ id: args[2] }] }
        : { kind: 'send', asset: token, owner: args[0], to: args[1], amount: args[2] }
    case 'approve':
      // Until the contract has been read, 0 may be the id of an NFT that is being given away.
      if (!facts && args[1] === 0n) return undefined
      return facts?.isNft
        ? { kind: 'allow-nft', token, spender: args[0], id: args[1] }
        : { kind: 'allow', token, spender: args[0], amount: args[1] }
    case 'increaseAllowance':
      return { kind: 'allow', token, spender: args[0], amount: args[1], adds: true }
    case 'permit':
      return {
        kind: 'allow',
        via: 'permit',
        token,
        spender: args[1],
        amount: args[2],
        deadline: args[3],
      }
    case 'setApprovalForAll':
      return { kind: 'allow-all', token, spender: args[0], approved: args[1] }
    case 'safeTransferFrom': {
      const amount = args.length === 5 ? args[3] : undefined
      return {
        kind: 'send-nft',
        token,
        owner: args[0],
        to: args[1],
        items: [{ id: args[2], amount }],
      }
    }
    case 'safeBatchTransferFrom': {
      const items = args[2].map((id, index) => ({ id, amount: args[3][index] }))
      return { kind: 'send-nft', token, owner: args[0], to: args[1], items }
    }
    case 'deposit':
      if (args?.length === 2) return vault('deposit', args[0], args[1])
      return isWrapper ? { kind: 'wrap', token, amount: value } : undefined
    case 'withdraw':
      if (args.length === 3) return vault('withdraw', args[0], args[1])
      return isWrapper ? { kind: 'unwrap', token, amount: args[0] } : undefined
    case 'mint':
    case 'redeem':
      return vault(functionName, args[0], args[1])
  }
}

export function readPermit2Call(
  { functionName, args }: DecodeFunctionDataReturnType<typeof permit2Abi>,
  call: Call,
): Intent[] | undefined {
  if (call.to !== permit2) return undefined
  const allow = { kind: 'allow', via: 'permit2' } as const
  switch (functionName) {
    case 'approve':
      return [
        { ...allow, token: args[0], spender: args[1], amount: args[2], expiresAt: BigInt(args[3]) },
      ]
    case 'permit': {
      const { details, spender, sigDeadline: deadline } = args[1]
      return [details].flat().map(({ token, amount, expiration }) => ({
        ...allow,
        token,
        spender,
        amount,
        deadline,
        expiresAt: BigInt(expiration),
      }))
    }
    case 'transferFrom':
      return [{ kind: 'send', owner: args[0], to: args[1], amount: args[2], asset: args[3] }]
    case 'lockdown':
      return args[0].map(({ token, spender }) => ({ ...allow, token, spender, amount: 0n }))
  }
}

export function readRouterCall(
  { functionName, args }: DecodeFunctionDataReturnType<typeof routerAbi>,
  { to: router, value }: Call,
): Intent | undefined {
  const liquidity = (
    action: 'add' | 'remove',
    to: Address,
    deadline: bigint,
    ...legs: [Asset, bigint][]
  ): Intent => ({
    kind: 'liquidity',
    action,
    router,
    to,
    deadline,
    legs: legs.map(([asset, amount]) => ({ asset, amount })),
  })
  switch (functionName) {
    case 'addLiquidity':
      return liquidity('add', args[6], args[7], [args[0], args[2]], [args[1], args[3]])
    case 'addLiquidityETH':
      return liquidity('add', args[4], args[5], [args[0], args[1]], ['native', value])
    case 'removeLiquidity':
      return liquidity('remove', args[5], args[6], [args[0], args[3]], [args[1], args[4]])
    case 'removeLiquidityETH':
      return liquidity('remove', args[4], args[5], [args[0], args[2]], ['native', args[3]])
  }

  const exact = functionName.startsWith('swapExact') ? 'in' : 'out'
  const paysNative = args.length === 4
  const [path, to, deadline] = paysNative
    ? [args[1], args[2], args[3]]
    : [args[2], args[3], args[4]]
  const [amountIn, amountOut] = paysNative
    ? [value, args[0]]
    : exact === 'in'
      ? [args[0], args[1]]
      : [args[1], args[0]]
  const assetIn = paysNative ? 'native' : path[0]
  const assetOut = /For(Exact)?ETH/.test(functionName) ? 'native' : path.at(-1)
  if (!assetIn || !assetOut) return undefined
  return { kind: 'swap', router, exact, assetIn, assetOut, amountIn, amountOut, to, deadline }
}
