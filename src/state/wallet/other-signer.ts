import { type EIP1193Provider, type Hex, hashMessage, recoverAddress } from 'viem'
import { parseTypedData, typedDataHashes } from '#core/evm/messages/typed-data.ts'
import type { MessagePayload } from '#core/thread/request.ts'

/** Whether a signature cannot be its account's. An account with code decides that for itself. */
export async function isByAnotherKey(
  provider: EIP1193Provider,
  message: MessagePayload,
  signature: Hex,
): Promise<boolean> {
  const hash =
    message.kind === 'personal'
      ? hashMessage({ raw: message.bytes })
      : typedDataHashes(parseTypedData(message.json)).digest
  const signer = await recoverAddress({ hash, signature })
  if (signer === message.from) return false
  const code = await provider.request({ method: 'eth_getCode', params: [message.from, 'latest'] })
  return code === '0x'
}
