import { type Address, type EIP1193Provider, numberToHex, withTimeout } from 'viem'
import * as z from 'zod/mini'
import { PlaygroundError } from '#core/base/errors.ts'
import { fieldsOf } from '#core/base/fields-of.ts'
import { hashSchema, maybe } from '#core/base/schemas.ts'
import type { Wallet } from '#core/commit/wallet.ts'
import { explainPrompt, hasErrorCode } from './wallet-errors.ts'

/** A wallet without EIP-5792 may never answer. */
const capabilitiesWaitMs = 1500
const statusWaitMs = 5000
/** The answers that show the wallet takes no such bundle, and so has sent nothing. */
const fallbackCodes = [5700, 5760, 4200, -32601]

const idSchema = z.string().check(z.minLength(1))
const statusSchema = z.object({
  status: z.coerce.number(),
  receipts: maybe(z.array(z.object({ transactionHash: hashSchema }))),
})

/** EIP-5792. `providerFor` also makes sure of the account and the chain. */
export function createBundles(
  provider: () => Promise<EIP1193Provider>,
  providerFor: (signer: { chainId: number; from: Address }) => Promise<EIP1193Provider>,
): NonNullable<Wallet['bundles']> {
  const ask = (method: string, params: unknown[], timeout: number): Promise<unknown> =>
    withTimeout(async () => (await provider()).request({ method, params } as never), {
      timeout,
    }).catch(() => undefined)

  return {
    async areSupported({ chainId, from }) {
      const hex = numberToHex(chainId)
      const byChain = fieldsOf(
        await ask('wallet_getCapabilities', [from, [hex]], capabilitiesWaitMs),
      )
      const atomic = [hex, chainId, `eip155:${chainId}`, '0x0']
        .map((key) => fieldsOf(byChain[key]).atomic)
        .find(Boolean)
      // `ready` means that the wallet would first ask to upgrade the account.
      return fieldsOf(atomic).status === 'supported'
    },

    async send(calls) {
      const [{ from, chainId }] = calls
      const bundle = {
        version: '2.0.0',
        from,
        chainId: numberToHex(chainId),
        atomicRequired: true,
        calls: calls.map(({ to, value, data }) => ({ to, value: numberToHex(value), data })),
      }
      const answer = await (await providerFor(calls[0]))
        .request({ method: 'wallet_sendCalls', params: [bundle] })
        .catch((error) => {
          if (!hasErrorCode(error, ...fallbackCodes) || hasErrorCode(error, 4001, 5750))
            explainPrompt(error)
          throw new PlaygroundError('unsupported', 'The wallet takes no bundles.', {
            hint: 'Nothing was sent.',
          })
        })
      const id = idSchema.safeParse(typeof answer === 'string' ? answer : fieldsOf(answer).id).data
      if (!id) throw new Error("The wallet answered with something other than a bundle's id.")
      return id
    },

    async status(id) {
      const answer = await ask('wallet_getCallsStatus', [id], statusWaitMs)
      const { status = 0, receipts } = statusSchema.safeParse(answer).data ?? {}
      const hashes = [...new Set(receipts?.map(({ transactionHash }) => transactionHash))]
      if (status >= 100 && status < 200) return { state: 'waiting' }
      if (hashes.length === 0) return status === 400 ? { state: 'dropped' } : undefined
      return [200, 500, 600].includes(status) ? { state: 'mined', hashes } : undefined
    },
  }
}
