// Rebuilds the batch runner, the fact reader and the tests' contracts: npm run build:contracts
import { readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import solc from 'solc'

const require = createRequire(import.meta.url)

function compile(source: string, target: string, evmVersion: string, part: string) {
  const content = readFileSync(new URL(source, import.meta.url), 'utf8')
  const input = {
    language: 'Solidity',
    sources: { source: { content } },
    settings: {
      evmVersion,
      optimizer: { enabled: true },
      metadata: { appendCBOR: false },
      outputSelection: { source: { '*': [`evm.${part}.object`] } },
    },
  }
  const output = JSON.parse(
    solc.compile(JSON.stringify(input), {
      import: (path: string) => ({ contents: readFileSync(require.resolve(path), 'utf8') }),
    }),
  )
  if (!output.contracts) throw new Error(JSON.stringify(output.errors, null, 2))
  const contracts = output.contracts.source
  const code = Object.keys(contracts).map((name) => [name, contracts[name].evm[part].object])
  const json = JSON.stringify(Object.fromEntries(code), null, 2)
  writeFileSync(new URL(target, import.meta.url), `${json}\n`)
}

// These two have to work on chains that lack the newer opcodes.
compile('../BatchRunner.sol', '../bytecode.json', 'paris', 'deployedBytecode')
compile('../../decode/FactReader.sol', '../../decode/bytecode.json', 'paris', 'bytecode')
compile('TestContracts.sol', 'bytecode.json', 'cancun', 'bytecode')
