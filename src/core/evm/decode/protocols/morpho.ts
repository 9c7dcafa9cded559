import { type Address, parseAbi, parseAbiParameter } from 'viem'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'
import { signedStruct } from '../signed-struct.ts'

const loan = 'Market market, uint256 assets, uint256 shares, address onBehalf'
const collateral = 'Market market, uint256 assets, address onBehalf'

const abi = parseAbi([
  'struct Market { address loanToken; address collateralToken; address oracle; address irm; uint256 lltv; }',
  `function supply(${loan}, bytes data)`,
  `function repay(${loan}, bytes data)`,
  `function withdraw(${loan}, address receiver)`,
  `function borrow(${loan}, address receiver)`,
  `function supplyCollateral(${collateral}, bytes data)`,
  `function withdrawCollateral(${collateral}, address receiver)`,
  'function setAuthorization(address authorized, bool isAuthorized)',
])

const authorization = parseAbiParameter(
  '(address authorizer, address authorized, bool isAuthorized, uint256 nonce, uint256 deadline) Authorization',
)

const authorize = (party: Address): Intent => ({
  kind: 'control',
  change: 'Give the right to withdraw and borrow from all your Morpho positions to',
  party,
})

export const morpho: Decoder = {
  contracts: {
    Morpho: {
      1: '0xBBBBBbbBBb9cC5e90e3b3Af64bdAF62C37EEFFCb',
      10: '0xce95AfbB8EA029495c66020883F87aaE8864AF92',
      130: '0x8f5ae9CddB9f68de460C77730b018Ae7E04a140A',
      137: '0x1bF0c2541F820E775182832f06c0B7Fc27A25f67',
      8453: '0xBBBBBbbBBb9cC5e90e3b3Af64bdAF62C37EEFFCb',
      42161: '0x6c247b1F6182318877311737BaC0844bAa518F5e',
    },
  },
  call({ to: pool, data }) {
    const found = match(abi, data)
    if (!found) return undefined
    const { functionName: action, args } = found
    if (action === 'setAuthorization') return args[1] ? authorize(args[0]) : undefined

    const [market, assets] = args
    const base = { kind: 'lend', pool } as const
    const leavesOut = "Whether the market's oracle and terms are sound. Anyone can create one."
    if (action === 'supplyCollateral' || action === 'withdrawCollateral') {
      const asset = market.collateralToken
      const lend = { ...base, asset, amount: assets, isCollateral: true, onBehalfOf: args[2] }
      return action === 'supplyCollateral'
        ? { ...lend, action: 'supply', leavesOut }
        : { ...lend, action: 'withdraw', to: args[3] }
    }
    // Morpho takes exactly one of the two, and refuses a call that gives both.
    const inShares = assets === 0n
    return {
      ...base,
      action,
      asset: market.loanToken,
      amount: inShares ? args[2] : assets,
      inShares,
      onBehalfOf: args[3],
      ...((action === 'withdraw' || action === 'borrow') && { to: args[4] }),
      ...((action === 'supply' || action === 'borrow') && { leavesOut }),
    }
  },
  message(data) {
    const grant = signedStruct(authorization, data)
    return grant?.isAuthorized ? authorize(grant.authorized) : undefined
  },
}
