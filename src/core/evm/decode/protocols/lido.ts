import { parseAbi } from 'viem'
import { type Decoder, match } from '../decoder.ts'

const stEth = '0xae7ab96520DE3A18E5e111B5EaAb095312D7fE84'
const wstEth = '0x7f39C581F595B53c5cb19bD0b3f8dA6c935E2Ca0'

const abi = parseAbi([
  'function submit(address referral)',
  'function wrap(uint256 amount)',
  'function unwrap(uint256 amount)',
])

export const lido: Decoder = {
  contracts: { Lido: { 1: stEth } },
  call({ to, value, data }, { chainId, sender }) {
    const found = match(abi, data)
    if (found?.functionName === 'submit' && value > 0n) {
      return { kind: 'stake', pool: to, asset: 'native', amount: value, to: sender }
    }
    // `wrap` does not say what it takes, so it is read only where we know.
    if (!found || found.functionName === 'submit' || chainId !== 1 || to !== wstEth)
      return undefined
    const action = found.functionName === 'wrap' ? 'deposit' : 'redeem'
    return { kind: 'vault', action, vault: to, asset: stEth, amount: found.args[0], to: sender }
  },
}
