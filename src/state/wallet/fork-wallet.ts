import { type Address, createClient, http, numberToHex } from 'viem'
import type { Config } from 'wagmi'
import { getConnection } from 'wagmi/actions'
import { messageOf, PlaygroundError } from '#core/base/errors.ts'
import { shortHex } from '#core/base/format.ts'
import { hashSchema, hexSchema } from '#core/base/schemas.ts'
import type { Wallet } from '#core/commit/wallet.ts'
import { gasLimitFor } from '#core/evm/gas-limit.ts'
import type { Chains, Place } from './chains.ts'
import { type createConnectors, sandboxConnectorId } from './connectors.ts'

type Signer = { chainId: number | undefined; from: Address | undefined }

interface Parts extends Pick<ReturnType<typeof createConnectors>, 'sandboxSigner'> {
  chains: Chains
  config: Config
  refuseInFrame(): void
}

export function createForkWallet({ chains, config, sandboxSigner, refuseInFrame }: Parts) {
  /** Why a request of a fork cannot be carried out, if it cannot. */
  function forkHindrance(place: Place, { chainId, from }: Signer, isMessage: boolean) {
    const fork = chains.runningFork(place)
    const { address, connector } = getConnection(config)
    if (!fork)
      return 'It is for a fork that this page is not running on. Your wallet never signs for a fork.'
    if (chainId !== fork.id)
      return `It is for chain ${chainId}, and the fork is of chain ${fork.id}.`
    if (!address) return 'Choose a wallet, or an address to watch, to commit.'
    if (address !== from) return `Switch to account ${shortHex(from ?? '')} to commit.`
    return isMessage && connector?.id !== sandboxConnectorId
      ? 'On a fork only the Sandbox wallet signs messages, since a signature of yours would be valid on the real chain.'
      : undefined
  }

  /** Acts on a fork as the connected account, with no key and no wallet. */
  function onFork(place: Place): Wallet {
    const notReady = (message: string) =>
      new PlaygroundError('wallet-not-ready', message, { hint: 'This step was not sent.' })

    function forkFor(signer: Signer, isMessage = false) {
      refuseInFrame()
      const fork = chains.runningFork(place)
      const hindrance = forkHindrance(place, signer, isMessage)
      if (hindrance || !fork) throw notReady(hindrance ?? '')
      return fork
    }

    return {
      prepare: async (signer) => void forkFor(signer),

      async send(call) {
        const transport = http(forkFor(call).rpcUrl, { retryCount: 0, timeout: 60_000 })
        const client = createClient({ transport })
        const { request } = client
        const { from, to, value, data } = call
        const transaction = { from, to, data, value: numberToHex(value) }
        const gas = await request({ method: 'anvil_impersonateAccount', params: [from] } as never)
          .then(() => gasLimitFor(client, from, { to, value, data }))
          .catch((error) => {
            throw notReady(`The fork did not take it: ${error.details ?? messageOf(error)}`)
          })
        const params = [{ ...transaction, gas: numberToHex(gas) }]
        return hashSchema.parse(await request({ method: 'eth_sendTransaction', params } as never))
      },

      async sign(message) {
        const { id } = forkFor(message, true)
        const { signMessage } = await sandboxSigner()
        return hexSchema.parse(await signMessage(id, message))
      },
    }
  }

  return { forkHindrance, onFork }
}
