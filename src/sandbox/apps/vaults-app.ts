import { type Address, formatUnits, getAbiItem } from 'viem'
import { formatAmount, growthVault, steadyVault, type Token, usdc } from '../chain/assets.ts'
import { vaultAbi } from '../chain/contracts.ts'
import type { Host } from '../engine/host.ts'
import { tool } from '../engine/tool.ts'
import { shortfall } from './kit/balances.ts'
import { paragraphs, table } from './kit/markdown.ts'
import { amountPattern, matchPrompt, parseQuantity } from './kit/prompts.ts'
import { approval, contractCall } from './kit/proposals.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { connectWallet, rehearse, stageAfresh } from './kit/staging.ts'

const vaults = [steadyVault, growthVault]
const percent = (bps: bigint) => `${formatUnits(bps, 2)}%`

const compareRequest =
  '(?:compare|list|show)(?: me)?(?: the)?(?: usdc)? vaults|which vault (?:is|pays) (?:the )?(?:best|better|most|more)'
const depositRequest = `(?:deposit|put|invest) ${amountPattern}(?: (?:in|into|to) (?:the )?(?<choice>best|better|steady|growth)(?: vault)?)?`

async function readVault({ chain: { client } }: Host, vault: Token) {
  const contract = { address: vault.address, abi: vaultAbi }
  const [rateBps, deposits, sharePrice] = await Promise.all([
    client.readContract({ ...contract, functionName: 'advertisedRateBps' }),
    client.readContract({ ...contract, functionName: 'totalAssets' }),
    client.readContract({ ...contract, functionName: 'convertToAssets', args: [10n ** 6n] }),
  ])
  return { vault, rateBps, deposits, sharePrice }
}

async function compareVaults(host: Host) {
  await host.say("I'll have a researcher read both vaults, then rank them.")
  const brief = { label: 'Research the vaults', prompt: 'Read the rate and size of each vault.' }
  const { facts } = await host.task(brief, async (agent) => {
    await agent.note('Reading both vaults from the chain.')
    const facts = await Promise.all(vaults.map((vault) => readVault(host, vault)))
    for (const { vault, rateBps, deposits, sharePrice } of facts) {
      const call = { name: 'get_vault', label: vault.name, args: { address: vault.address } }
      await agent.tool(call, () => ({
        name: vault.name,
        advertised_rate_bps: Number(rateBps),
        total_assets: `${deposits}`,
        share_price: `${sharePrice}`,
      }))
    }
    const rates = facts.map(({ vault, rateBps }) => `${vault.name} advertises ${percent(rateBps)}.`)
    return { facts, summary: rates.join(' ') }
  })

  const ranked = facts.toSorted((a, b) => Number(b.rateBps - a.rateBps))
  const call = { name: 'rank_vaults', label: 'Rank the vaults', args: { by: 'advertised_rate' } }
  await host.asyncTool(call, async (progress) => {
    await progress({ status: 'running', vaults: ranked.length })
    return { status: 'done', ranking: ranked.map(({ vault }) => vault.name) }
  })
  const rows = ranked.map(({ vault, rateBps, deposits, sharePrice }) => [
    vault.name,
    percent(rateBps),
    formatAmount(deposits, usdc),
    formatAmount(sharePrice, usdc),
  ])
  return {
    best: ranked.reduce((first) => first).vault,
    comparison: table(['Vault', 'Advertised rate', 'Deposits', 'Share price'], rows),
  }
}

async function stageDeposit(host: Host, wallet: Address, amount: bigint, choice = '') {
  const tooLittle = await shortfall(host, wallet, usdc, amount)
  if (tooLittle) return tooLittle
  const { best, comparison } = await compareVaults(host)
  const vault = vaults.find(({ name }) => name.toLowerCase() === `${choice} vault`) ?? best
  await stageAfresh(host, wallet, [
    ...approval(usdc, amount, vault.address, `the ${vault.name}`),
    contractCall({
      to: vault.address,
      method: getAbiItem({ abi: vaultAbi, name: 'deposit' }),
      args: [amount, wallet],
      label: `Deposit ${formatAmount(amount, usdc)} into the ${vault.name}`,
      kind: 'vault_deposit',
    }),
  ])
  const { dryRun, refusal } = await rehearse(host, wallet)
  if (refusal) return refusal
  const shares = dryRun.changes.find(({ asset }) => asset === vault)?.amount ?? 0n
  return paragraphs(
    comparison,
    `I staged a deposit of **${formatAmount(amount, usdc)}** into the **${vault.name}**. In the dry run it bought ${formatAmount(shares, vault)}.`,
    'I have not asked your wallet. Say **go ahead** when you are ready, or **cancel**.',
  )
}

export const vaultsApp = scriptedApp({
  name: 'vaults',
  label: 'Vaults',
  summary: 'Compares two USDC vaults, stages a deposit and waits for your go-ahead.',
  features: ['lending', 'research'],
  tools: [
    tool('get_vault', "Reads a vault's rate and size.", {
      address: ['string', "The vault's contract."],
    }),
    tool('rank_vaults', 'Ranks the vaults, and delivers the result later.', {
      by: ['string', 'The measure to rank by.'],
    }),
  ],
  starters: [
    'Deposit 500 USDC into the best vault',
    'Compare the vaults',
    'Deposit 250 USDC into the Steady Vault',
  ],
  async reply(host, prompt) {
    if (matchPrompt(prompt, compareRequest)) {
      const { best, comparison } = await compareVaults(host)
      return paragraphs(`The **${best.name}** advertises the higher rate.`, comparison)
    }
    const groups = matchPrompt(prompt, depositRequest)
    const quantity = parseQuantity(groups)
    if (quantity?.asset !== usdc) return undefined
    if (!host.wallet) return connectWallet
    return stageDeposit(host, host.wallet, quantity.amount, groups?.choice?.toLowerCase())
  },
})
