// Rebuilds bytecode.json from Sandbox.sol: npx tsx src/sandbox/chain/contracts/compile.ts
import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import solc from 'solc'

const require = createRequire(import.meta.url)
const input = {
  language: 'Solidity',
  sources: {
    'Sandbox.sol': { content: readFileSync(new URL('Sandbox.sol', import.meta.url), 'utf8') },
  },
  settings: {
    evmVersion: 'cancun',
    optimizer: { enabled: true },
    outputSelection: { 'Sandbox.sol': { '*': ['evm.bytecode.object'] } },
  },
}
const output = JSON.parse(
  solc.compile(JSON.stringify(input), {
    import: (path: string) => ({ contents: readFileSync(require.resolve(path), 'utf8') }),
  }),
)
if (!output.contracts) throw new Error(JSON.stringify(output.errors, null, 2))

const { Usdc, Vault, Usdt } = output.contracts['Sandbox.sol']
const bytecode = {
  usdc: Usdc.evm.bytecode.object,
  vault: Vault.evm.bytecode.object,
  usdt: Usdt.evm.bytecode.object,
}
writeFileSync(new URL('bytecode.json', import.meta.url), `${JSON.stringify(bytecode, null, 2)}\n`)
