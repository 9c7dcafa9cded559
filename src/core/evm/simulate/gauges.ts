import { type Address, encodeFunctionData, type Hex, parseAbi } from 'viem'
import type { Probe, Readings } from './dry-run.ts'
import type { Holding, Permission, Watchlist } from './watchlist.ts'

/** Takes one figure out of the readings, or nothing when the contract gave no answer. */
type Gauge = (readings: Readings) => bigint | undefined

export type Gauges = ReturnType<typeof createGauges>

const abi = parseAbi([
  'function balanceOf(address owner)',
  'function balanceOf(address owner, uint256 id)',
  'function ownerOf(uint256 id)',
  'function supportsInterface(bytes4 id)',
  'function allowance(address owner, address spender)',
  'function getApproved(uint256 id)',
  'function isApprovedForAll(address owner, address operator)',
])
const erc721Interface = '0x80ac58cd'

/** Given this balance for the length of a run. Only the native coin's own token knows of it. */
export const witness = {
  address: '0x00000000000000000000000000000000a0111bed',
  balance: 918_273_645_546_372_819_123_456n,
} as const

/** The probes to send between the steps, and a gauge over their answers for each watched thing. */
export function createGauges(account: Address, { holdings, permissions }: Watchlist) {
  const probes: Probe[] = []

  function probe(to: Address, data: Hex): Gauge {
    const index = probes.push({ to, data }) - 1
    return (readings) => (readings[index]?.ok ? readings[index].value : undefined)
  }

  function ask(to: Address, functionName: (typeof abi)[number]['name'], ...args: (Hex | bigint)[]) {
    return probe(to, encodeFunctionData<readonly unknown[]>({ abi, functionName, args }))
  }

  /** An NFT that is burnt or not yet minted reverts, and so belongs to nobody. */
  function oneIf(gauge: Gauge, address: Address): Gauge {
    return (readings) => (gauge(readings) === BigInt(address) ? 1n : 0n)
  }

  function holdingGauge(holding: Holding): Gauge {
    const { token } = holding
    if (holding.kind !== 'fungible') {
      return holding.kind === 'erc721'
        ? oneIf(ask(token, 'ownerOf', holding.id), account)
        : ask(token, 'balanceOf', account, holding.id)
    }
    const balance = ask(token, 'balanceOf', account)
    if (holding.hasMoved) return balance
    // A collection answers balanceOf too, with a count that is no token amount.
    const isCollection = ask(token, 'supportsInterface', erc721Interface)
    return (readings) => (isCollection(readings) === 1n ? undefined : balance(readings))
  }

  function permissionGauge(permission: Permission): Gauge {
    const { kind, token, spender } = permission
    if (kind === 'token') return oneIf(ask(token, 'getApproved', permission.id), spender)
    return ask(token, kind === 'allowance' ? 'allowance' : 'isApprovedForAll', account, spender)
  }

  return {
    probes,
    native: probe(account, '0x'),
    holdings: holdings.map((holding) => ({
      ...holding,
      gauge: holdingGauge(holding),
      ofWitness:
        holding.kind === 'fungible' ? ask(holding.token, 'balanceOf', witness.address) : undefined,
    })),
    permissions: permissions.map((leave) => ({ ...leave, gauge: permissionGauge(leave) })),
  }
}
