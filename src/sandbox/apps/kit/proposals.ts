import { type AbiFunction, type Address, encodeFunctionData, erc20Abi, getAbiItem } from 'viem'
import { formatAbiItem } from 'viem/utils'
import { shortHex } from '#core/base/format.ts'
import { type Asset, formatAmount } from '../../chain/assets.ts'
import type { Proposal } from '../../engine/batch-request.ts'

export function contractCall(call: {
  to: Address
  method: AbiFunction
  args: (bigint | Address | Address[])[]
  value?: bigint
  label: string
  kind: string
}): Proposal {
  const { method, args, value = 0n, ...rest } = call
  return {
    ...rest,
    value,
    data: encodeFunctionData({ abi: [method], args }),
    signature: formatAbiItem(method),
    args: args.map((arg) => (Array.isArray(arg) ? `[${arg}]` : `${arg}`)),
  }
}

export function transfer(asset: Asset, amount: bigint, to: Address): Proposal {
  const label = `Transfer ${formatAmount(amount, asset)} to ${shortHex(to)}`
  if (!asset.address) {
    return {
      to,
      value: amount,
      data: '0x',
      signature: '',
      args: [],
      label,
      kind: 'native_transfer',
    }
  }
  const method = getAbiItem({ abi: erc20Abi, name: 'transfer' })
  const args = [to, amount]
  return contractCall({ to: asset.address, method, args, label, kind: 'erc20_transfer' })
}

/** Approves exactly the amount. ETH needs no approval. */
export function approval(asset: Asset, amount: bigint, spender: Address, spenderName: string) {
  if (!asset.address) return []
  return [
    contractCall({
      to: asset.address,
      method: getAbiItem({ abi: erc20Abi, name: 'approve' }),
      args: [spender, amount],
      label: `Approve ${formatAmount(amount, asset)} for ${spenderName}`,
      kind: 'erc20_approve',
    }),
  ]
}
