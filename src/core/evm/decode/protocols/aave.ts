import { type Address, maxUint256, parseAbi } from 'viem'
import type { Call } from '../../../thread/request.ts'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'

const supply = 'address asset, uint256 amount, address onBehalfOf, uint16 referralCode'
const repay = 'address asset, uint256 amount, uint256 interestRateMode, address onBehalfOf'
const permit = 'uint256 deadline, uint8 v, bytes32 r, bytes32 s'

const abi = parseAbi([
  `function supply(${supply})`,
  `function deposit(${supply})`,
  `function supplyWithPermit(${supply}, ${permit})`,
  `function repay(${repay})`,
  `function repayWithPermit(${repay}, ${permit})`,
  'function withdraw(address asset, uint256 amount, address to)',
  'function borrow(address asset, uint256 amount, uint256 interestRateMode, uint16 referralCode, address onBehalfOf)',
  // The gateway, which wraps and unwraps the native coin and ignores `pool`.
  'function depositETH(address pool, address onBehalfOf, uint16 referralCode)',
  'function repayETH(address pool, uint256 amount, address onBehalfOf)',
  'function withdrawETH(address pool, uint256 amount, address to)',
  'function borrowETH(address pool, uint256 amount, uint16 referralCode)',
  // A debt token.
  'function approveDelegation(address delegatee, uint256 amount)',
])

const orAll = (amount: bigint) => (amount === maxUint256 ? 'all' : amount)

function readCall({ to: pool, value, data }: Call, sender: Address): Intent | undefined {
  const found = match(abi, data)
  if (!found) return undefined
  const { functionName, args } = found
  const asset = functionName.endsWith('ETH') ? 'native' : args[0]
  const lend = { kind: 'lend', pool, asset, onBehalfOf: sender } as const
  switch (functionName) {
    case 'supply':
    case 'deposit':
    case 'supplyWithPermit':
      return { ...lend, action: 'supply', amount: args[1], onBehalfOf: args[2] }
    case 'depositETH':
      return { ...lend, action: 'supply', amount: value, onBehalfOf: args[1] }
    case 'repay':
    case 'repayWithPermit':
      return { ...lend, action: 'repay', amount: orAll(args[1]), onBehalfOf: args[3] }
    case 'repayETH': {
      const amount = args[1] < value ? args[1] : value
      return { ...lend, action: 'repay', amount, onBehalfOf: args[2] }
    }
    case 'withdraw':
    case 'withdrawETH':
      return { ...lend, action: 'withdraw', amount: orAll(args[1]), to: args[2] }
    case 'borrow':
      return { ...lend, action: 'borrow', amount: args[1], onBehalfOf: args[4], to: sender }
    case 'borrowETH':
      return { ...lend, action: 'borrow', amount: args[1], to: sender }
    case 'approveDelegation':
      return args[1] > 0n
        ? { kind: 'control', change: 'Give the right to borrow in your name to', party: args[0] }
        : undefined
  }
}

export const aave: Decoder = {
  contracts: {
    'Aave V3': {
      1: '0x87870Bca3F3fD6335C3F4ce8392D69350B4fA4E2',
      10: '0x794a61358D6845594F94dc1DB02A252b5b4814aD',
      100: '0xb50201558B00496A145fE76f7424749556E326D8',
      137: '0x794a61358D6845594F94dc1DB02A252b5b4814aD',
      8453: '0xA238Dd80C259a72e81d7e4664a9801593F98d1c5',
      42161: '0x794a61358D6845594F94dc1DB02A252b5b4814aD',
      43114: '0x794a61358D6845594F94dc1DB02A252b5b4814aD',
      59144: '0xc47b8C00b0f69a36fa203Ffeac0334874574a8Ac',
    },
    'Aave V3 Gateway': {
      1: '0xd01607c3C5eCABa394D8be377a08590149325722',
      10: '0x5f2508cAE9923b02316254026CD43d7902866725',
      100: '0x721B9abAb6511b46b9ee83A1aba23BDAcB004149',
      137: '0xBC302053db3aA514A3c86B9221082f162B91ad63',
      8453: '0xa0d9C1E9E48Ca30c8d8C3B5D69FF5dc1f6DFfC24',
      42161: '0x5283BEcEd7ADF6D003225C13896E536f2D4264FF',
      43114: '0x2825cE5921538d17cc15Ae00a8B24fF759C6CDaE',
      59144: '0x31A239f3e39c5D8BA6B201bA81ed584492Ae960F',
    },
  },
  call: (call, { sender }) => readCall(call, sender),
}
