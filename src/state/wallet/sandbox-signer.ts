import { type Chain, createClient, http } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { sendTransaction } from 'viem/actions'
import * as z from 'zod/mini'
import { chainIdSchema, hexSchema } from '#core/base/schemas.ts'
import { gasLimitFor } from '#core/evm/gas-limit.ts'
import { parseTypedData } from '#core/evm/messages/typed-data.ts'
import { callSchema, type MessagePayload } from '#core/thread/request.ts'
import type { PageStorage } from '../storage/storage.ts'

const sendSchema = z.tuple([z.extend(callSchema, { chainId: chainIdSchema })])
const personalSchema = z.tuple([hexSchema, z.string()])
const typedDataSchema = z.tuple([z.string(), z.string()])

function refuse(): never {
  throw new Error('The Sandbox wallet signs only for the sandbox chain.')
}

export function sandboxSigner(stored: PageStorage['sandboxKey']) {
  stored.reload()
  if (!stored.getState().key) stored.setState({ key: generatePrivateKey() })
  const account = privateKeyToAccount(stored.getState().key ?? refuse())

  function signTypedData(sandboxChainId: number, json: string) {
    const typedData = parseTypedData(json)
    const { chainId = sandboxChainId } = typedData.domain
    return chainId === sandboxChainId ? account.signTypedData(typedData as never) : refuse()
  }

  function signMessage(chainId: number, message: MessagePayload) {
    return message.kind === 'personal'
      ? account.signMessage({ message: { raw: message.bytes } })
      : signTypedData(chainId, message.json)
  }

  /** Answers EIP-1193 requests. It never prompts: the click on Commit is the consent. */
  async function answer(chain: Chain, request: { method: string; params?: unknown }) {
    const client = createClient({ chain, account, transport: http(undefined, { retryCount: 0 }) })
    switch (request.method) {
      case 'eth_accounts':
        return [account.address]
      case 'eth_sendTransaction': {
        const [{ chainId, ...call }] = sendSchema.parse(request.params)
        if (chainId !== chain.id) refuse()
        const gas = await gasLimitFor(client, account.address, call)
        return sendTransaction(client, { ...call, gas })
      }
      case 'personal_sign':
        return account.signMessage({ message: { raw: personalSchema.parse(request.params)[0] } })
      case 'eth_signTypedData_v4':
        return signTypedData(chain.id, typedDataSchema.parse(request.params)[1])
      default:
        return /^wallet_|sign/i.test(request.method) ? refuse() : client.request(request as never)
    }
  }

  return { address: account.address, signMessage, answer }
}
