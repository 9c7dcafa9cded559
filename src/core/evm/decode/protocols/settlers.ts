import { type Address, getContractAddress, toHex } from 'viem'

const deployer = '0x00000000000004533Fe15556B1E086BB1A72cEae'
const shimCodeHash = '0x3bf3f97f0be1e2c00023033eefeb4fc062ac552ff36778b17060d90b6764902f'
/** Swaps that the taker sends, gasless swaps, and intents. */
const features = [2n, 3n, 4n]
const releases = 48n

const byChain = new Map<number, Set<Address>>()

/** 0x replaces its Settlers often, each at an address that only its deployer can create. */
export function settlersOn(chainId: number): Set<Address> {
  const known = byChain.get(chainId)
  if (known) return known
  const settlers = new Set<Address>()
  for (const feature of features) {
    for (let release = 1n; release <= releases; release++) {
      const shim = getContractAddress({
        opcode: 'CREATE2',
        from: deployer,
        salt: toHex((feature << 128n) | (BigInt(chainId) << 64n) | release, { size: 32 }),
        bytecodeHash: shimCodeHash,
      })
      settlers.add(getContractAddress({ from: shim, nonce: 1n }))
    }
  }
  byChain.set(chainId, settlers)
  return settlers
}
