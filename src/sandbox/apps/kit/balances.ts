import type { Address } from 'viem'
import { type Asset, formatAmount, formatRounded } from '../../chain/assets.ts'
import type { Host } from '../../engine/host.ts'
import { accountInfo, tokenBalance } from '../../host-tools/read-tools.ts'
import { table } from './markdown.ts'

export async function readBalance(host: Host, address: Address, asset: Asset) {
  const { chain } = host
  const label = `Read the ${asset.symbol} balance`
  const args = { address, chain_id: chain.id }
  const { address: token } = asset
  if (!token) {
    const call = { name: 'get_account_info', label, args }
    return BigInt((await host.tool(call, () => accountInfo(chain, address))).balance_wei)
  }
  const call = { name: 'get_erc20_balance', label, args: { ...args, token } }
  const read = () => tokenBalance(chain, address, { ...asset, address: token })
  return BigInt((await host.tool(call, read)).balance)
}

export async function balanceTable(host: Host, address: Address, assets: Asset[]) {
  const rows: string[][] = []
  for (const asset of assets) {
    rows.push([asset.name, formatRounded(await readBalance(host, address, asset), asset)])
  }
  return table(['Asset', 'Balance'], rows)
}

/** The answer to give when the account holds less than the amount. */
export async function shortfall(host: Host, address: Address, asset: Asset, amount: bigint) {
  const balance = await readBalance(host, address, asset)
  if (balance >= amount) return undefined
  return `That takes **${formatAmount(amount, asset)}**, and you hold **${formatRounded(balance, asset)}**. I have staged nothing for it.`
}
