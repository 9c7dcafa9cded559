import { type Address, isAddress, parseAbi } from 'viem'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'
import { accountOn, addressIn, arrivalOn } from './far-side.ts'

const route = <const Id extends string>(id: Id) =>
  `${id} depositor, ${id} recipient, ${id} inputToken, ${id} outputToken, uint256 inputAmount, uint256 outputAmount, uint256 destinationChainId, ${id} exclusiveRelayer` as const
const quoted = 'uint32 quoteTimestamp, uint32 fillDeadline, uint32 exclusivity, bytes message'
const fromNow = 'uint32 fillDeadlineOffset, uint32 exclusivity, bytes message'

const spokePoolAbi = parseAbi([
  `function depositV3(${route('address')}, ${quoted})`,
  `function depositV3Now(${route('address')}, ${fromNow})`,
  `function deposit(${route('bytes32')}, ${quoted})`,
  `function depositNow(${route('bytes32')}, ${fromNow})`,
])

const solanaId = 34268394551451n

function chainOf(id: bigint): number | string {
  if (id === solanaId) return 'Solana'
  return Number.isSafeInteger(Number(id)) ? Number(id) : `chain ${id}`
}

/** The depositor gets any refund, and can sign a new recipient and a lower output. */
export function withDepositor(deposit: Intent, depositor: Address, sender: Address): Intent[] {
  const change = 'Give any refund, and the right to redirect the deposit, to'
  return depositor === sender ? [deposit] : [deposit, { kind: 'control', change, party: depositor }]
}

export const across: Decoder = {
  contracts: {
    Across: {
      1: '0x5c7BCd6E7De5423a257D81B442095A1a6ced35C5',
      10: '0x6f26Bf09B1C792e3228e5467807a900A503c0281',
      56: '0x4e8E101924eDE233C13e2D8622DC8aED2872d505',
      130: '0x09aea4b2242abC8bb4BB78D537A67a245A7bEC64',
      137: '0x9295ee1d8C5b022Be115A2AD3c30C72E34e7F096',
      8453: '0x09aea4b2242abC8bb4BB78D537A67a245A7bEC64',
      42161: '0xe35e9842fceaCA96570B734083f4a58e8F7C5f2A',
      59144: '0x7E63A5f1a8F0B4d0934B2f2327DAED3F6bb2ee75',
      84532: '0x82B564983aE7274c86695917BBf8C99ECb6F0F8F',
      11155111: '0x5ef6C01E11889d86803e0B23e3cB3F9E9d97B662',
    },
  },
  call({ to: router, value, data }, { sender }) {
    const args = match(spokePoolAbi, data)?.args
    if (!args) return undefined
    const [, recipient, , outputToken, amount, outputAmount, chainId] = args
    const [depositor, token] = [addressIn(args[0]), addressIn(args[2])]
    if (!isAddress(depositor) || !isAddress(token)) return undefined
    const destinationChain = chainOf(chainId)
    const deposit: Intent = {
      kind: 'bridge',
      router,
      asset: value > 0n && value === amount ? 'native' : token,
      amount,
      destinationChain,
      to: accountOn(destinationChain, recipient),
      arrives: arrivalOn(destinationChain, outputToken, outputAmount),
      deadline: args.length === 12 ? BigInt(args[9]) : undefined,
      leavesOut: args.at(-1) === '0x' ? undefined : 'What its message has the recipient do.',
    }
    return withDepositor(deposit, depositor, sender)
  },
}
