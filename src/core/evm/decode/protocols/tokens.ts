import { type Address, type DecodeFunctionDataReturnType, parseAbi } from 'viem'
import type { ContractFacts } from '../../../thread/facts.ts'
import type { Call } from '../../../thread/request.ts'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'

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

/** Returns nothing where the contract is not of the kind that the selector suggests. */
function readTokenCall(
  { functionName, args }: DecodeFunctionDataReturnType<typeof tokenAbi>,
  { to: token, value }: Call,
  facts: ContractFacts | undefined,
): Intent | undefined {
  const vault = (
    action: 'deposit' | 'mint' | 'withdraw' | 'redeem',
    amount: bigint,
    to: Address,
    owner?: Address,
  ) =>
    facts && !facts.asset
      ? undefined
      : ({ kind: 'vault', action, vault: token, asset: facts?.asset, amount, to, owner } as const)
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
        owner: args[0],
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
      if (args.length === 3) return vault('withdraw', ...args)
      return isWrapper ? { kind: 'unwrap', token, amount: args[0] } : undefined
    case 'mint':
    case 'redeem':
      return vault(functionName, args[0], args[1], args[2])
  }
}

/** ERC-20, ERC-721, ERC-1155, ERC-4626 and wrapped native coins. */
export const tokens: Decoder = {
  call(call, { facts }) {
    const found = match(tokenAbi, call.data)
    return found && readTokenCall(found, call, facts[call.to])
  },
}
