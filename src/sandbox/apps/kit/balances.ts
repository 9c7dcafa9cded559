import { type Address, formatUnits } from 'viem'
import { type Asset, formatAmount, formatRounded } from '../../chain/assets.ts'
import type { Host } from '../../engine/host.ts'
import { table } from './markdown.ts'

export async function readBalance(host: Host, address: Address, asset: Asset) {
  const { chain } = host
  const balance = await chain.balanceOf(address, asset)
  const label = `Read the ${asset.symbol} balance`
  const args = { address, chain_id: chain.id }
  const formatted = formatUnits(balance, asset.decimals)
  if (asset.address) {
    const { symbol, decimals, address: token } = asset
    await host.tool({ name: 'get_erc20_balance', label, args: { ...args, token } }, () => ({
      ...{ address, token, symbol, decimals },
      balance: `${balance}`,
      formatted,
    }))
  } else {
    await host.tool({ name: 'get_account_info', label, args }, async () => ({
      address,
      balance_wei: `${balance}`,
      balance_eth: formatted,
      nonce: await chain.client.getTransactionCount({ address }),
    }))
  }
  return balance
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
