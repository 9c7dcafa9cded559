import { parseAbiParameter } from 'viem'
import type { Decoder } from '../decoder.ts'
import { signedStruct } from '../signed-struct.ts'

const agent = parseAbiParameter('(string source, bytes32 connectionId) Agent')

/** Every order, cancellation and change of leverage is signed in this one shape. */
export const hyperliquid: Decoder = {
  message: (data) =>
    signedStruct(agent, data) && data.domain.name === 'Exchange' && data.domain.chainId === 1337
      ? { kind: 'sign', subject: 'a bare hash of a Hyperliquid action, which cannot be read' }
      : undefined,
}
