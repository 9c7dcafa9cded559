import * as z from 'zod/mini'
import { messageOf } from '#core/base/errors.ts'
import { parseIfText } from '#core/base/json.ts'
import { type EvmMessage, messageDigest, type TypedData } from '../engine/signature-request.ts'
import { parametersOf } from '../engine/tool.ts'
import {
  chainField,
  type HostTool,
  readArguments,
  requireChain,
  requireWallet,
} from './host-tool.ts'

const typedDataSchema = z.object({
  domain: z.looseObject({ chainId: z.optional(z.union([z.int(), z.string()])) }),
  types: z.record(z.string(), z.array(z.object({ name: z.string(), type: z.string() }))),
  primaryType: z.string(),
  message: z.record(z.string(), z.unknown()),
})

const signSchema = z.object({
  ...chainField,
  description: z.nullish(z.string()),
  typed_data: z.nullish(z.pipe(z.transform(parseIfText), typedDataSchema)),
  message: z.nullish(z.string()),
  non_typed_data: z.nullish(z.string()),
})

function messageIn({
  typed_data,
  message,
  non_typed_data,
}: z.infer<typeof signSchema>): EvmMessage {
  if (typed_data) return { kind: 'typed-data', typedData: typed_data as TypedData }
  const text = message ?? non_typed_data
  if (text) return { kind: 'personal', text }
  throw new Error('Give typed_data or message.')
}

export const signTool: HostTool = {
  names: ['evm_commit_message', 'commit_eip712', 'send_eip712_to_wallet'],
  description: 'Asks the wallet to sign typed data or text. Its answer comes in a later turn.',
  parameters: parametersOf({
    description: ['string', 'What it is for, for the user.'],
    'typed_data?': ['object', 'EIP-712 data: domain, types, primaryType and message.'],
    'message?': ['string', 'The text, if there is no typed data.'],
  }),
  async run(host, call) {
    const args = readArguments(call, signSchema)
    const message = messageIn(args)
    try {
      messageDigest(message)
    } catch (error) {
      throw new Error(`typed_data cannot be signed: ${messageOf(error)}`)
    }
    const domainChain = args.typed_data?.domain.chainId
    requireChain(host, domainChain === undefined ? args.chain_id : BigInt(domainChain))
    const proposal = { signer: requireWallet(host), description: args.description ?? '', message }
    const { id, stageNumber } = await host.requestSignature(proposal, call.name)
    return { result: { status: 'pending_approval', pending_eip712_id: stageNumber }, awaits: id }
  },
}
