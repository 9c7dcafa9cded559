import { parseUnits } from 'viem'
import { parseAddress } from '#core/base/address.ts'
import { formatAmount, usdc } from '../chain/assets.ts'
import type { Host } from '../engine/host.ts'
import { tool } from '../engine/tool.ts'
import { readBalance } from './kit/balances.ts'
import { code, paragraphs, table } from './kit/markdown.ts'
import { amountPattern, matchPrompt, parseQuantity } from './kit/prompts.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { connectWallet } from './kit/staging.ts'

const payroll = Object.entries({ Engineering: '5200', Design: '1900', Operations: '1300' }).map(
  ([team, dollars]) => ({ team, amount: parseUnits(dollars, usdc.decimals) }),
)
const monthlyTotal = payroll.reduce((sum, { amount }) => sum + amount, 0n)

const payrollRequest = "(?:show(?: me)?|list|what(?:'s| is))(?: the| our| this month's)? payroll"
const coverRequest = String.raw`(?:(?:does|will|can) (?:(?:the|our|my) (?:treasury |usdc )?balance|(?:the|our) treasury|we|i|(?<account>0x\w+)) (?:cover|afford|make|meet)|check)(?: a| the| our| this month's)? payroll(?: of ${amountPattern})?`

async function readPayroll(host: Host) {
  await host.tool({ name: 'get_payroll', label: 'Read the example payroll', args: {} }, () => ({
    token: usdc.address,
    teams: payroll.map(({ team, amount }) => ({ team, amount: `${amount}` })),
    total: `${monthlyTotal}`,
  }))
  return monthlyTotal
}

export const treasuryApp = scriptedApp({
  name: 'treasury',
  label: 'Treasury',
  summary: 'Checks whether your USDC covers payroll. It only reads.',
  features: ['research'],
  tools: [tool('get_payroll', 'Reads the monthly payroll of each team.')],
  secrets: [
    {
      name: 'PAYROLL_API_KEY',
      description: 'A key for your payroll provider. The example payroll needs none.',
      required: false,
    },
  ],
  starters: [
    'Does the balance cover payroll?',
    'Can we cover a payroll of 25,000 USDC?',
    'Show the payroll',
  ],
  async reply(host, prompt) {
    if (matchPrompt(prompt, payrollRequest)) {
      const total = formatAmount(await readPayroll(host), usdc)
      const rows = payroll.map(({ team, amount }) => [team, formatAmount(amount, usdc)])
      return paragraphs(
        `The example payroll is **${total}** a month.`,
        table(['Team', 'Pay'], rows),
      )
    }

    const groups = matchPrompt(prompt, coverRequest)
    const stated = parseQuantity(groups)
    if (!groups || (groups.amount && stated?.asset !== usdc)) return undefined
    const account = groups.account ? parseAddress(groups.account) : host.wallet
    if (!account) return groups.account ? undefined : connectWallet

    const due = stated?.amount ?? (await readPayroll(host))
    const balance = await readBalance(host, account, usdc)
    const dollars = (amount: bigint) => formatAmount(amount, usdc)
    return paragraphs(
      balance >= due
        ? `**Yes.** The balance covers payroll, with ${dollars(balance - due)} to spare.`
        : `**No.** The balance is ${dollars(due - balance)} short of payroll.`,
      table(['Balance', 'Payroll'], [[dollars(balance), dollars(due)]]),
      `I read ${code(account)} and staged nothing.`,
    )
  },
})
