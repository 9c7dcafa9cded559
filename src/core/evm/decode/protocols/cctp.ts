import { isAddress, parseAbi, zeroHash } from 'viem'
import { type Decoder, match } from '../decoder.ts'
import type { Intent } from '../intent.ts'
import { accountOn } from './far-side.ts'

const burn = 'uint256 amount, uint32 destinationDomain, bytes32 mintRecipient, address burnToken'
const v2 =
  `${burn}, bytes32 destinationCaller, uint256 maxFee, uint32 minFinalityThreshold` as const

const messengerAbi = parseAbi([
  `function depositForBurn(${burn})`,
  `function depositForBurnWithCaller(${burn}, bytes32 destinationCaller)`,
  `function depositForBurn(${v2})`,
  `function depositForBurnWithHook(${v2}, bytes hookData)`,
])

/** Circle numbers chains its own way, and gives a chain and its test network the same domain. */
const domains: Record<number, readonly [main: number | string, test: number | string]> = {
  0: [1, 11155111],
  1: [43114, 43113],
  2: [10, 11155420],
  3: [42161, 421614],
  4: ['Noble', 'Noble Testnet'],
  5: ['Solana', 'Solana Devnet'],
  6: [8453, 84532],
  7: [137, 80002],
  8: ['Sui', 'Sui Testnet'],
  9: ['Aptos', 'Aptos Testnet'],
  10: [130, 1301],
  11: [59144, 59141],
  12: [81224, 812242],
  13: [146, 14601],
  14: [480, 4801],
  15: [143, 10143],
  16: [1329, 1328],
  18: [50, 51],
  19: [999, 998],
  21: [57073, 763373],
  22: [98866, 98867],
  26: [5042, 5042002],
}

function chainOf(domain: number, origin: number): number | string {
  const network = Object.values(domains)
    .find((chains) => chains.includes(origin))
    ?.indexOf(origin)
  return domains[domain]?.[network ?? -1] ?? `CCTP domain ${domain}`
}

const messengerV2 = '0x28b5a0e9C621a5BadaA536219b3a228C8168cf5d'
const testMessengers = [
  '0x9f3B8679c73C2Fef8b59B4f3444d4e156fb70AA5',
  '0x8FE6B999Dc680CcFDD5Bf7EB0974218be2542DAA',
] as const

export const cctp: Decoder = {
  contracts: {
    'Circle CCTP': {
      1: ['0xbd3fa81b58ba92a82136038b25adec7066af3155', messengerV2],
      10: ['0x2B4069517957735bE00ceE0fadAE88a26365528f', messengerV2],
      130: ['0x4e744b28E787c3aD0e810eD65A24461D4ac5a762', messengerV2],
      137: ['0x9daF8c91AEFAE50b9c0E69629D3F6Ca40cA3B3FE', messengerV2],
      8453: ['0x1682Ae6375C4E4A97e4B583BC394c861A46D8962', messengerV2],
      42161: ['0x19330d10D9Cc8751218eaf51E8885D058642E08A', messengerV2],
      43114: ['0x6b25532e1060ce10cc3b0a99e5683b91bfde6982', messengerV2],
      59144: messengerV2,
      84532: testMessengers,
      11155111: testMessengers,
    },
  },
  call({ to: router, data }, { chainId, sender, facts }) {
    const args = match(messengerAbi, data)?.args
    if (!args) return undefined
    const [amount, domain, recipient, asset, caller = zeroHash, maxFee = 0n, , hook] = args
    const destinationChain = chainOf(domain, chainId)
    // What is minted there is the token that is burned here.
    const { symbol, decimals } = facts[asset] ?? {}
    const transfer: Intent = {
      kind: 'bridge',
      router,
      asset,
      amount,
      destinationChain,
      to: accountOn(destinationChain, recipient),
      arrives: {
        amount: amount > maxFee ? amount - maxFee : 0n,
        units: symbol && decimals !== undefined ? { symbol, decimals } : undefined,
      },
      leavesOut: hook && 'What its hook does on the other chain.',
    }
    const finisher = accountOn(destinationChain, caller)
    if (caller === zeroHash || finisher === sender) return transfer
    const change = 'Let nobody finish the transfer except'
    return [
      transfer,
      isAddress(finisher)
        ? { kind: 'control', change, party: finisher }
        : { kind: 'control', change: `${change} ${finisher}` },
    ]
  },
}
