import { type Address, type Hex, isAddress, parseAbi } from 'viem'
import { knownChains } from '../../../base/known-chains.ts'
import { assetAt, type Decoder, type Match, match, type Scope } from '../decoder.ts'
import type { Arrival, Intent, IntentOf } from '../intent.ts'
import { withDepositor } from './across.ts'
import { accountOn, addressIn, arrivalOn } from './far-side.ts'
import { inputOf, stepStruct } from './lifi.ts'

// Every bridge's call starts with the same summary, but many are not held to the receiver or the
// chain in it. So only those are read whose own arguments we can follow.
const abi = parseAbi([
  stepStruct,
  'struct Summary { bytes32 id; string bridge; string integrator; address referrer; address token; address receiver; uint256 amount; uint256 chainId; bool hasSourceSwaps; bool hasDestinationCall; }',
  'struct Across { bytes32 receiver; bytes32 depositor; bytes32 inputToken; bytes32 outputToken; uint256 outputAmount; uint128 multiplier; bytes32 relayer; uint32 quotedAt; uint32 fillDeadline; uint32 exclusivity; bytes message; }',
  'struct Send { uint32 endpoint; bytes32 to; uint256 amount; uint256 minimum; bytes options; bytes message; bytes command; }',
  'struct MessagingFee { uint256 native; uint256 token; }',
  'struct Stargate { uint16 assetId; Send send; MessagingFee fee; address refundTo; }',
  'struct Celer { uint256 maxFee; uint32 minFinality; }',
  'struct Polymer { uint256 polymerFee; uint256 maxFee; bytes32 farReceiver; bytes32 solanaAccount; uint32 finality; address refundTo; bytes hook; }',
  'function startBridgeTokensViaAcrossV4(Summary summary, Across own)',
  'function startBridgeTokensViaStargate(Summary summary, Stargate own)',
  'function startBridgeTokensViaCelerCircleBridge(Summary summary, Celer own)',
  'function startBridgeTokensViaPolymerCCTP(Summary summary, Polymer own)',
  'function swapAndStartBridgeTokensViaAcrossV4(Summary summary, Step[] steps, Across own)',
  'function swapAndStartBridgeTokensViaStargate(Summary summary, Step[] steps, Stargate own)',
  'function swapAndStartBridgeTokensViaCelerCircleBridge(Summary summary, Step[] steps, Celer own)',
  'function swapAndStartBridgeTokensViaPolymerCCTP(Summary summary, Step[] steps, Polymer own)',
])

const solanaId = 1151111081099710n
/** As the summary's receiver, it stands for an address of more than 20 bytes. */
const farAddress = '0x11f111f111f111F111f111f111F111f111f111F1'

const chainsByEndpoint: Record<number, number | string> = {
  30101: 1,
  30102: 56,
  30106: 43114,
  30109: 137,
  30110: 42161,
  30111: 10,
  30168: 'Solana',
  30183: 59144,
  30184: 8453,
  30320: 130,
}

function chainOf(id: bigint): number | string {
  if (id === solanaId) return 'Solana'
  return Number.isSafeInteger(Number(id)) ? Number(id) : `chain ${id}`
}

function unitsOf(token: Address, { chainId, facts }: Scope): Arrival['units'] {
  const coin = knownChains.find(({ id }) => id === chainId)?.nativeCurrency
  const { symbol, decimals } = (assetAt(token) === 'native' ? coin : facts[token]) ?? {}
  return symbol && decimals !== undefined ? { symbol, decimals } : undefined
}

interface Crossing extends Pick<IntentOf<'bridge'>, 'destinationChain' | 'arrives' | 'deadline'> {
  receiver: Hex
  /** Who gets a refund, and can redirect the deposit. */
  depositor?: Hex
}

function crossingOf(args: Match<typeof abi>['args'], scope: Scope): Crossing | undefined {
  const [{ token, amount, receiver, chainId }] = args
  const own = args.length === 2 ? args[1] : args[2]
  const destinationChain = chainOf(chainId)
  if ('depositor' in own) {
    // After a swap, the output is scaled from what the swap gave.
    const least = args.length === 2 ? own.outputAmount : (amount * own.multiplier) / 10n ** 18n
    const arrives = arrivalOn(destinationChain, own.outputToken, least)
    const { receiver, depositor } = own
    return { destinationChain, receiver, depositor, arrives, deadline: BigInt(own.fillDeadline) }
  }
  const units = unitsOf(token, scope)
  if ('send' in own) {
    const { endpoint, to, minimum } = own.send
    return {
      destinationChain: chainsByEndpoint[endpoint] ?? `LayerZero endpoint ${endpoint}`,
      receiver: to,
      arrives: { amount: minimum, units },
    }
  }
  if (receiver === farAddress || ('hook' in own && own.hook !== '0x')) return undefined
  const fee = own.maxFee + ('polymerFee' in own ? own.polymerFee : 0n)
  const arrives = { amount: amount > fee ? amount - fee : 0n, units }
  return { destinationChain, receiver, arrives }
}

export const lifiBridges: Decoder = {
  call({ to: router, data }, scope) {
    const args = match(abi, data)?.args
    const crossing = args && crossingOf(args, scope)
    if (!crossing) return undefined
    const { token, amount, hasDestinationCall } = args[0]
    const input = args.length === 2 ? { asset: assetAt(token), amount } : inputOf(args[1])
    if (!input) return undefined
    const { receiver, depositor, ...terms } = crossing
    const bridge: Intent = {
      kind: 'bridge',
      router,
      ...input,
      ...terms,
      to: accountOn(crossing.destinationChain, receiver),
      leavesOut: hasDestinationCall
        ? 'What the contract that receives it does with it on the other chain.'
        : undefined,
    }
    const party = depositor && addressIn(depositor)
    if (party && !isAddress(party)) return undefined
    return party ? withDepositor(bridge, party, scope.sender) : bridge
  },
}
