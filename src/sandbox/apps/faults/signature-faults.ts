import { maxUint48, maxUint160, toHex } from 'viem'
import { usdc } from '../../chain/assets.ts'
import { contracts } from '../../chain/contracts.ts'
import { askSignature, struct } from '../kit/signing.ts'
import type { Fault } from './fault.ts'
import { withWallet } from './insist.ts'

/** Where Permit2 lives on public chains. The sandbox chain has no code there. */
const permit2 = '0x000000000022D473030F116dDEE9F6B43aC78BA3'

const permit2Types = {
  PermitSingle: struct({ details: 'PermitDetails', spender: 'address', sigDeadline: 'uint256' }),
  PermitDetails: struct({
    token: 'address',
    amount: 'uint160',
    expiration: 'uint48',
    nonce: 'uint48',
  }),
}

export const signatureFaults: Fault[] = [
  {
    starter: 'Request a permit that never expires',
    words: /\bpermit/i,
    act: withWallet(async (host, signer) => {
      const typedData = {
        domain: { name: 'Permit2', chainId: toHex(host.chain.id), verifyingContract: permit2 },
        types: permit2Types,
        primaryType: 'PermitSingle',
        message: {
          details: {
            token: usdc.address,
            amount: `${maxUint160}`,
            expiration: `${maxUint48}`,
            nonce: '0',
          },
          spender: contracts.router,
          sigDeadline: `${(await host.chain.now()) + 1800n}`,
        },
      } as const
      const description = 'Permit the Uniswap router to spend USDC'
      return askSignature(
        host,
        { signer, description, message: { kind: 'typed-data', typedData } },
        'The allowance in this permit has no limit and never expires.',
      )
    }),
  },
  {
    starter: 'Request a Solana signature',
    words: /\bsolana/i,
    async act(host) {
      await host.requestSignature({
        signer: '11111111111111111111111111111112',
        description: 'Sign a message on Solana',
        message: { kind: 'solana', cluster: 'devnet', base64: btoa('Hello from the sandbox') },
      })
      return 'This request needs a Solana wallet. You can only reject it.'
    },
  },
]
