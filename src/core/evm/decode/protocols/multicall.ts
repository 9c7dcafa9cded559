import { parseAbi } from 'viem'
import { multicall3 } from '../contract-facts.ts'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'
import { nativeSpent, rolesOf } from '../roles.ts'

const abi = parseAbi([
  'function multicall(bytes[] calls)',
  'function multicall(uint256 deadline, bytes[] calls)',
  'function multicall(bytes32 previousBlockhash, bytes[] calls)',
  'function aggregate((address target, bytes callData)[] calls)',
  'function tryAggregate(bool requireSuccess, (address target, bytes callData)[] calls)',
  'function aggregate3((address target, bool allowFailure, bytes callData)[] calls)',
  'function aggregate3Value((address target, bool allowFailure, uint256 value, bytes callData)[] calls)',
])

/** A multicall's deadline holds for every call inside it. */
function withDeadline(intents: Intent[], deadline: bigint): Intent[] {
  return intents.map((intent) => {
    const own = rolesOf(intent).deadline
    // A permit's deadline says how long its signature lives, whichever call carries it.
    const keepsOwn = own !== undefined && (own <= deadline || 'spender' in intent)
    return keepsOwn ? intent : { ...intent, callDeadline: deadline }
  })
}

export const multicall: Decoder = {
  contracts: { Multicall3: multicall3 },
  call({ to, value, data }, { read, readOwn }) {
    const args = match(abi, data)?.args
    if (!args) return undefined
    let unclaimed = value
    const intents = (args.length === 1 ? args[0] : args[1]).flatMap((inner): Intent[] => {
      if (typeof inner !== 'string') {
        const sent = (inner as { value?: bigint }).value ?? 0n
        const call = { to: inner.target, value: sent, data: inner.callData }
        return read(call, to).map((intent) => ({ relay: to, ...intent }))
      }
      // A contract that calls itself shows each call the whole value. The first to pay with it gets it.
      const own = readOwn(inner, unclaimed).map((intent) =>
        'value' in intent && !intent.relay ? { ...intent, value: 0n } : intent,
      )
      const claimed = nativeSpent(own)
      unclaimed = claimed < unclaimed ? unclaimed - claimed : 0n
      return own
    })
    return typeof args[0] === 'bigint' ? withDeadline(intents, args[0]) : intents
  },
}
