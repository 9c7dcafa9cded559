import { type Abi, type Address, type Log, parseAbi, parseEventLogs } from 'viem'
import type { ChainLog } from '../chain-reader.ts'

/** ERC-4337 v0.6, v0.7 and v0.8. Any contract can emit their events, so only theirs count. */
export const entryPoints: Address[] = [
  '0x5FF137D4b0FDCD49DcA30c7CF57E578a026d2789',
  '0x0000000071727De22E5E9d8BAf0edAc6f37da032',
  '0x4337084D9E255Ff0702461CF8895CE9E3b5Ff108',
]

export const entryPointEvents = parseAbi([
  'event UserOperationEvent(bytes32 indexed hash, address indexed sender, address indexed paymaster, uint256 nonce, bool success, uint256 gasCost, uint256 gasUsed)',
  'event BeforeExecution()',
])

/** Safe 1.4 began to index the hash, which leaves the topic as it was. */
export const safeEvents = parseAbi([
  'event ExecutionSuccess(bytes32 hash, uint256 payment)',
  'event ExecutionFailure(bytes32 hash, uint256 payment)',
])

/** MetaMask's, through which it relays for an EIP-7702 account. */
export const delegationManager: Address = '0xdb9B1e94B5b69Df7e401DDbedE43491141047dB3'

export const delegationEvents = parseAbi([
  'event RedeemedDelegation(address indexed account, address indexed redeemer, (address, address, bytes32, (address, bytes, bytes)[], uint256, bytes) delegation)',
])

export function eventsIn<const Events extends Abi>(logs: ChainLog[], abi: Events) {
  return parseEventLogs({ abi, logs: logs as Log[] })
}
