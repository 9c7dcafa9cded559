import {
  type Address,
  type Client,
  type ContractFunctionReturnType,
  decodeAbiParameters,
  type Hex,
  hexToString,
  parseAbi,
  size,
  zeroAddress,
} from 'viem'
import { readContract } from 'viem/actions'
import type { ContractFacts, Facts } from '../../thread/facts.ts'
import bytecode from './bytecode.json' with { type: 'json' }

export const permit2: Address = '0x000000000022D473030F116dDEE9F6B43aC78BA3'
export const multicall3: Address = '0xcA11bde05977b3631167028862bE2a173976CA11'

const abi = parseAbi([
  'struct Sheet { address at; uint256 codeSize; bytes3 codeStart; bytes symbol; bytes decimals; address asset; bool isNft; bool isRouter; }',
  'function read(address[] addresses) view returns (Sheet[])',
])
type Sheet = ContractFunctionReturnType<typeof abi>[number]

/** The answer comes back as a contract's code would, so it has to stay under 24 kB. */
const addressesPerCall = 16

/** A symbol goes into sentences, so it may not hold spaces, look-alike letters or control codes. */
const plainSymbol = /^[\w.+$₮-]{1,20}$/

function symbolOf(answer: Hex): string | undefined {
  try {
    // Some early tokens, such as MKR, answer with 32 bytes.
    const [symbol] =
      size(answer) === 32
        ? [hexToString(answer, { size: 32 })]
        : decodeAbiParameters([{ type: 'string' }], answer)
    return plainSymbol.test(symbol) ? symbol : undefined
  } catch {
    return undefined
  }
}

function factsOf(sheet: Sheet): ContractFacts {
  const { codeSize, codeStart, asset, isNft, isRouter } = sheet
  if (codeSize === 0n) return { code: 'none' }
  if (codeStart === '0xef0100' && codeSize === 23n) return { code: 'delegated' }
  if (isRouter) return { code: 'contract', name: 'Uniswap V2 Router' }
  const symbol = symbolOf(sheet.symbol)
  const decimals = size(sheet.decimals) === 32 ? Number(sheet.decimals) : Infinity
  if (decimals > 255) return { code: 'contract', symbol, isNft }
  return {
    code: 'contract',
    symbol,
    decimals: decimals <= 77 ? decimals : undefined,
    asset: asset === zeroAddress ? undefined : asset,
  }
}

/**
 * Reads the addresses, and the underlying tokens of any vaults among them, with FactReader.sol.
 * It never rejects: an address is read in full or left out.
 */
export async function readFacts(client: Client, addresses: Address[]): Promise<Facts> {
  const waiting = [...new Set(addresses)]
  const code: Hex = `0x${bytecode.FactReader}`
  const reads: Promise<readonly Sheet[]>[] = []
  while (waiting.length > 0) {
    const args = [waiting.splice(0, addressesPerCall)] as const
    reads.push(readContract(client, { code, abi, functionName: 'read', args }).catch(() => []))
  }
  const sheets = (await Promise.all(reads)).flat()
  return Object.fromEntries(sheets.map((sheet) => [sheet.at, factsOf(sheet)]))
}
