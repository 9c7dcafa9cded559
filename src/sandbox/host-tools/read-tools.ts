import {
  type AbiParameter,
  type Address,
  decodeAbiParameters,
  formatEther,
  formatUnits,
  type Hex,
  size,
  stringify,
  zeroAddress,
} from 'viem'
import * as z from 'zod/mini'
import { addressSchema } from '#core/base/address.ts'
import { eth, type Token } from '../chain/assets.ts'
import type { Chain } from '../chain/chain.ts'
import { readAsset } from '../chain/read-asset.ts'
import { failureReason, simulateCalls } from '../chain/simulate-calls.ts'
import type { Host } from '../engine/host.ts'
import type { ToolCall } from '../engine/thread.ts'
import { parametersOf } from '../engine/tool.ts'
import { encodeCall } from './encode-call.ts'
import {
  chainField,
  chainToRead,
  type HostTool,
  integerSchema,
  readArguments,
  requireContract,
  requireWallet,
} from './host-tool.ts'

const chainId: [string, string] = ['integer', "The chain. Leave it out for the wallet's."]

export async function accountInfo(chain: Chain, address: Address) {
  const balance = await chain.balanceOf(address, eth)
  const nonce = await chain.client.getTransactionCount({ address })
  return { address, balance_wei: `${balance}`, balance_eth: formatEther(balance), nonce }
}

export async function tokenBalance(chain: Chain, address: Address, token: Token) {
  const balance = await chain.balanceOf(address, token)
  const { symbol, decimals } = token
  const formatted = formatUnits(balance, decimals)
  return { address, token: token.address, symbol, decimals, balance: `${balance}`, formatted }
}

function decodeResult(outputs: readonly AbiParameter[], data: Hex) {
  // Aomi's own examples give no return types, and most such reads are of one number.
  const types = outputs.length === 0 && size(data) === 32 ? [{ type: 'uint256' }] : outputs
  if (types.length === 0 || data === '0x') return {}
  const values = JSON.parse(stringify(decodeAbiParameters(types, data)))
  const type = types.map((each) => each.type).join(',')
  return { result_decoded: { decoded: { type, decoded: types.length > 1 ? values : values[0] } } }
}

const contractCallSchema = z.object({
  ...chainField,
  to: addressSchema,
  from: z.nullish(addressSchema),
  function_signature: z.string(),
  arguments: z.nullish(z.array(z.unknown())),
  value: z.nullish(integerSchema),
})

async function callContract(host: Host, call: ToolCall) {
  const { to, chain_id, function_signature, ...args } = readArguments(call, contractCallSchema)
  const chain = await chainToRead(host, chain_id)
  const { method, data } = encodeCall(function_signature, args.arguments ?? [])
  await requireContract(chain, to)
  const from = args.from ?? host.wallet ?? zeroAddress
  const { executions } = await simulateCalls(chain, from, [{ to, data, value: args.value ?? 0n }])
  const [ran] = executions
  if (!ran) throw new Error('The chain did not run the call.')
  const success = ran.status === 'succeeded'
  const result = await host.tool(call, () => ({
    success,
    tx: { from, to, input: data, chain_id: chain.id },
    ...(success
      ? { return_data: ran.returnData, ...decodeResult(method.outputs, ran.returnData) }
      : { revert_reason: failureReason(ran) }),
  }))
  return { result, failed: !success }
}

const contractCallParameters = parametersOf({
  to: ['string', "The contract's address."],
  function_signature: ['string', 'With what it returns, as in balanceOf(address)(uint256).'],
  'arguments?': [{ type: 'array', items: { type: 'string' } }, 'Each argument, as text.'],
  'value?': ['string', 'The native coin to send, in wei.'],
  'chain_id?': chainId,
})

const accountSchema = z.object({ ...chainField, address: z.nullish(addressSchema) })

export const readTools: HostTool[] = [
  {
    names: ['view_state', 'evm_call', 'sim_call', 'encode_and_call', 'call_view_function'],
    description: "Reads a contract's state.",
    parameters: contractCallParameters,
    run: callContract,
  },
  {
    names: ['run_tx', 'encode_and_simulate', 'simulate_contract_call'],
    description: 'Dry-runs one contract call from the wallet. It stages and sends nothing.',
    parameters: contractCallParameters,
    run: callContract,
  },
  {
    names: ['get_time_and_onchain_context', 'evm_get_context'],
    description: 'Gives the time, the chain, its latest block and the gas price.',
    parameters: parametersOf({}),
    async run(host, call) {
      const { chain_id } = readArguments(call, z.object(chainField))
      const chain = await chainToRead(host, chain_id ?? BigInt(host.chain.id))
      const now = Number(await chain.now())
      const result = await host.tool(call, async () => ({
        chain_id: chain.id,
        block_number: Number(await chain.client.getBlockNumber()),
        gas_price_wei: `${await chain.client.getGasPrice()}`,
        current_time_unix: now,
        current_time_iso: new Date(now * 1000).toISOString(),
        supported_chains: [host.chain.id, ...(host.chain.others?.keys() ?? [])],
      }))
      return { result }
    },
  },
  {
    names: ['get_account_info', 'evm_get_account_info'],
    description: "Reads an account's native balance and nonce.",
    parameters: parametersOf({
      'address?': ['string', 'The account. Leave it out for the wallet.'],
      'chain_id?': chainId,
    }),
    async run(host, call) {
      const { address, chain_id } = readArguments(call, accountSchema)
      const chain = await chainToRead(host, chain_id)
      const account = address ?? requireWallet(host)
      return { result: await host.tool(call, () => accountInfo(chain, account)) }
    },
  },
  {
    names: ['get_erc20_balance', 'evm_get_token_balance'],
    description: "Reads an account's balance of one token.",
    parameters: parametersOf({
      token: ['string', "The token's address."],
      'address?': ['string', 'The account. Leave it out for the wallet.'],
      'chain_id?': chainId,
    }),
    async run(host, call) {
      const args = readArguments(call, z.extend(accountSchema, { token: addressSchema }))
      const chain = await chainToRead(host, args.chain_id)
      const account = args.address ?? requireWallet(host)
      if (chain.isEmpty) await requireContract(chain, args.token)
      const token = await readAsset(chain, args.token)
      return { result: await host.tool(call, () => tokenBalance(chain, account, token)) }
    },
  },
]
