import { type Hex, parseAbi } from 'viem'
import bytecode from './bytecode.json' with { type: 'json' }

/** BatchRunner.sol, compiled by `npm run build:contracts`. */
export const batchRunnerCode: Hex = `0x${bytecode.BatchRunner}`

export const batchRunnerAbi = parseAbi([
  'struct Call { address to; uint256 value; bytes data; }',
  'struct CallResult { bool ok; uint256 gasUsed; bytes data; }',
  'struct Probe { address to; bytes data; }',
  'struct Reading { bool ok; uint256 value; }',
  'function read(Probe[] probes) view returns (Reading[])',
  'function run(Call[] calls, Probe[] probes) returns (CallResult[], Reading[][])',
])
