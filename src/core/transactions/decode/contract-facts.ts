import { type Address, type Client, type Hex, hexToString, keccak256, parseAbi, size } from 'viem'
import { getCode, readContract } from 'viem/actions'
import * as z from 'zod/mini'
import { addressSchema } from '../../schemas.ts'

export const contractFactsSchema = z.object({
  /** `delegated` is a person's account that borrows code (EIP-7702). */
  code: z.enum(['none', 'delegated', 'contract']),
  symbol: z.optional(z.string()),
  decimals: z.optional(z.number()),
  isNft: z.optional(z.boolean()),
  /** The underlying token of an ERC-4626 vault. */
  asset: z.optional(addressSchema),
  /** Set only where we recognise the contract ourselves. A contract's own name proves nothing. */
  name: z.optional(z.string()),
})
export type ContractFacts = z.infer<typeof contractFactsSchema>

/** What the chain has said of the addresses on one chain. An address is absent if it was not read. */
export type Facts = Readonly<Record<Address, ContractFacts | undefined>>

export const permit2: Address = '0x000000000022D473030F116dDEE9F6B43aC78BA3'
export const multicall3: Address = '0xcA11bde05977b3631167028862bE2a173976CA11'
const router = 'Uniswap V2 Router'

const everywhere: Record<Address, string> = {
  [permit2]: 'Permit2',
  [multicall3]: 'Multicall3',
}

const routers: Record<number, Address> = {
  1: '0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D',
  10: '0x4A7b5Da61326A6379179b40d00F57E5bbDC962c2',
  137: '0xedf6066a2b290C185783862C7F4776A2C8077AD1',
  8453: '0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24',
  42161: '0x4752ba5DBc23f44D87826276BF6Fd6b1C372aD24',
}

// The code of Uniswap's published Router02 with its two built-in addresses zeroed, and of its factory.
const routerCodeHash = '0x309e403331e84c15ac3797595653f15bb240a8b43d186da5ffddaa8540ec4d94'
const factoryCodeHash = '0xbab145d02e7005f0d84c6c1639d39b799b0ea16df99ebbdaf5a14d9da820b4e0'
const factorySelector = 'c45a0155'

const abi = parseAbi([
  'function symbol() view returns (string)',
  'function decimals() view returns (uint8)',
  'function asset() view returns (address)',
  'function factory() view returns (address)',
  'function WETH() view returns (address)',
  'function supportsInterface(bytes4) view returns (bool)',
])
const bytes32Abi = parseAbi(['function symbol() view returns (bytes32)'])
const nftInterfaces = ['0x80ac58cd', '0xd9b67a26'] as const

/** A symbol goes into sentences, so it may not hold spaces, look-alike letters or control codes. */
const plainSymbol = /^[\w.+$₮-]{1,20}$/

const orNothing = () => undefined

async function isUniswapRouter(client: Client, address: Address, code: Hex): Promise<boolean> {
  if (!code.includes(factorySelector)) return false
  const [factory, weth] = await Promise.all([
    readContract(client, { address, abi, functionName: 'factory' }),
    readContract(client, { address, abi, functionName: 'WETH' }),
  ])
  const blank = '0'.repeat(40)
  const masked = code
    .replaceAll(factory.slice(2).toLowerCase(), blank)
    .replaceAll(weth.slice(2).toLowerCase(), blank)
  if (keccak256(masked as Hex) !== routerCodeHash) return false
  return keccak256((await getCode(client, { address: factory })) ?? '0x') === factoryCodeHash
}

async function readSymbol(client: Client, address: Address): Promise<string | undefined> {
  const symbol = await readContract(client, { address, abi, functionName: 'symbol' }).catch(
    async () =>
      // Some early tokens, such as MKR, answer with 32 bytes.
      hexToString(
        await readContract(client, { address, abi: bytes32Abi, functionName: 'symbol' }),
        { size: 32 },
      ),
  )
  return plainSymbol.test(symbol) ? symbol : undefined
}

async function readOne(client: Client, chainId: number, address: Address): Promise<ContractFacts> {
  const code = await getCode(client, { address })
  if (!code) return { code: 'none' }
  if (code.startsWith('0xef0100') && size(code) === 23) return { code: 'delegated' }
  const isRouter =
    routers[chainId] === address || (await isUniswapRouter(client, address, code).catch(orNothing))
  const name = isRouter ? router : everywhere[address]
  if (name) return { code: 'contract', name }

  const read = { address, abi } as const
  const [symbol, decimals, asset] = await Promise.all([
    readSymbol(client, address).catch(orNothing),
    readContract(client, { ...read, functionName: 'decimals' }).catch(orNothing),
    readContract(client, { ...read, functionName: 'asset' }).catch(orNothing),
  ])
  if (decimals !== undefined) {
    return { code: 'contract', symbol, decimals: decimals <= 77 ? decimals : undefined, asset }
  }
  const supported = await Promise.all(
    nftInterfaces.map((id) =>
      readContract(client, { ...read, functionName: 'supportsInterface', args: [id] }).catch(
        orNothing,
      ),
    ),
  )
  return { code: 'contract', symbol, isNft: supported.includes(true) }
}

/** Reads the addresses, and the underlying tokens of any vaults among them. It never rejects. */
export async function readFacts(
  client: Client,
  chainId: number,
  addresses: Address[],
): Promise<Facts> {
  const facts: Record<Address, ContractFacts> = {}
  const readAll = (wanted: Address[]) =>
    Promise.allSettled(
      [...new Set(wanted)].map(async (address) => {
        facts[address] ??= await readOne(client, chainId, address)
      }),
    )
  await readAll(addresses)
  await readAll(Object.values(facts).flatMap(({ asset }) => asset ?? []))
  return facts
}
