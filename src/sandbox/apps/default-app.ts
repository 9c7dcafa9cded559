import { parseAddress } from '#core/base/address.ts'
import { eth, formatAmount, usdc, weth } from '../chain/assets.ts'
import type { Host } from '../engine/host.ts'
import { balanceTable, shortfall } from './kit/balances.ts'
import { scriptedHostTools } from './kit/host-tools.ts'
import { code, paragraphs, table } from './kit/markdown.ts'
import { matchPrompt, parseTransfer } from './kit/prompts.ts'
import { transfer } from './kit/proposals.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { askWallet, connectWallet, stageAfresh } from './kit/staging.ts'

const balanceQuestion = String.raw`(?:(?:what(?:'s| is| are)|show(?: me)?|check|get|list) )?(?:my |the )?(?:\w+ )?balances?(?: (?:of|for) (?<of>\w+))?|how much \w+ do i (?:have|hold)`

async function showBalances(host: Host, named: string | undefined) {
  const address = named ? parseAddress(named) : host.wallet
  if (!address) return named ? undefined : connectWallet
  return paragraphs(
    `Here is what ${code(address)} holds on the sandbox chain.`,
    await balanceTable(host, address, [eth, usdc, weth]),
  )
}

export const defaultApp = scriptedApp({
  name: 'default',
  label: 'Default',
  summary: 'Reads balances and transfers ETH or USDC.',
  features: ['wallets'],
  tools: scriptedHostTools,
  starters: [
    'What are my balances?',
    'Transfer 0.25 ETH to 0x2222222222222222222222222222222222222222',
    'Transfer 50 USDC to 0x3333333333333333333333333333333333333333',
  ],
  async reply(host, prompt) {
    const question = matchPrompt(prompt, balanceQuestion)
    if (question) return showBalances(host, question.of)

    const request = parseTransfer(prompt)
    if (!request) return undefined
    const { wallet } = host
    if (!wallet) return connectWallet
    const { asset, amount, to } = request
    await host.say("I'll check your balance, then prepare the transfer.")
    const tooLittle = await shortfall(host, wallet, asset, amount)
    if (tooLittle) return tooLittle
    await stageAfresh(host, wallet, [transfer(asset, amount, to)])
    const terms = table(['Amount', 'Recipient'], [[formatAmount(amount, asset), code(to)]])
    return askWallet(host, wallet, paragraphs('The transfer passed its dry run.', terms))
  },
})
