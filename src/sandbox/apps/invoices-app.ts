import { type Address, parseUnits } from 'viem'
import { parseAddress } from '#core/base/address.ts'
import { formatAmount, usdc } from '../chain/assets.ts'
import type { Host } from '../engine/host.ts'
import { tool } from '../engine/tool.ts'
import { shortfall } from './kit/balances.ts'
import { code, paragraphs, table } from './kit/markdown.ts'
import { amountPattern, matchPrompt, parseQuantity } from './kit/prompts.ts'
import { transfer } from './kit/proposals.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { askWallet, connectWallet } from './kit/staging.ts'

type Invoice = { id: string; item: string; amount: bigint; payee: Address }

const invoices: Invoice[] = [
  {
    id: 'INV-1042',
    item: 'Hosting',
    amount: parseUnits('1250', usdc.decimals),
    payee: '0x4444444444444444444444444444444444444444',
  },
  {
    id: 'INV-1043',
    item: 'Design work',
    amount: parseUnits('480.5', usdc.decimals),
    payee: '0x5555555555555555555555555555555555555555',
  },
]

const listRequest = '(?:list|show)(?: me)?(?: the| my| our)?(?: open| unpaid)? invoices'
const payRequest = String.raw`(?:pay|settle) (?:the )?(?:invoice )?(?:inv-?|#)?(?<number>\d{1,9})(?:(?: for| with|:|,) ${amountPattern})?(?: to (?<to>\w+))?`

const labelFor = ({ id, amount }: Invoice) => `Pay ${id}: ${formatAmount(amount, usdc)}`

/** Each thread has its own books, so that a demo can be run again in a new one. */
function statusOf(host: Host, invoice: Invoice) {
  const payments = host.requested().filter(({ call }) => call.label === labelFor(invoice))
  if (payments.some(({ outcome }) => outcome === 'confirmed')) return 'paid'
  return payments.some(({ outcome }) => !outcome) ? 'awaiting your wallet' : 'open'
}

function record(host: Host, invoice: Invoice) {
  const status = statusOf(host, invoice)
  return { ...invoice, amount: `${invoice.amount}`, token: usdc.address, status }
}

async function listInvoices(host: Host) {
  await host.tool({ name: 'list_invoices', label: 'List the invoices', args: {} }, () => ({
    invoices: invoices.map((invoice) => record(host, invoice)),
  }))
  return table(
    ['Invoice', 'For', 'Amount', 'Status'],
    invoices.map((each) => [
      each.id,
      each.item,
      formatAmount(each.amount, usdc),
      statusOf(host, each),
    ]),
  )
}

async function pay(host: Host, wallet: Address, invoice: Invoice) {
  const { id, item, amount, payee } = invoice
  const tooLittle = await shortfall(host, wallet, usdc, amount)
  if (tooLittle) return tooLittle
  await host.discard()
  const call = { name: 'stage_invoice_payment', label: `Stage ${id}`, args: { invoice_id: id } }
  await host.stageThrough(call, wallet, [
    { ...transfer(usdc, amount, payee), label: labelFor(invoice) },
  ])
  const terms = table(['For', 'Amount', 'Payee'], [[item, formatAmount(amount, usdc), code(payee)]])
  return askWallet(host, wallet, paragraphs(`The payment of **${id}** passed its dry run.`, terms))
}

export const invoicesApp = scriptedApp({
  name: 'invoices',
  label: 'Invoices',
  summary: 'Pays an invoice, unless your request contradicts it.',
  features: ['wallets'],
  tools: [
    tool('list_invoices', 'Lists the invoices with their status.'),
    tool('get_invoice', 'Reads one invoice.', {
      invoice_id: ['string', "The invoice's number."],
    }),
    tool('stage_invoice_payment', 'Stages the payment of an invoice.', {
      invoice_id: ['string', "The invoice's number."],
    }),
  ],
  needsKey: true,
  starters: ['Pay invoice INV-1042', 'List the invoices', 'Pay invoice INV-1043 for 900 USDC'],
  async reply(host, prompt) {
    if (matchPrompt(prompt, listRequest)) {
      return paragraphs('These are the example invoices.', await listInvoices(host))
    }
    const groups = matchPrompt(prompt, payRequest)
    const stated = parseQuantity(groups)
    const to = parseAddress(groups?.to)
    if (!groups || (groups.amount && !stated) || (groups.to && !to)) return undefined

    const id = `INV-${groups.number}`
    const invoice = invoices.find((each) => each.id === id)
    if (!invoice) return paragraphs(`There is no invoice ${id}.`, await listInvoices(host))
    const { status } = await host.tool(
      { name: 'get_invoice', label: `Read ${id}`, args: { invoice_id: id } },
      () => record(host, invoice),
    )
    if (status !== 'open') return `**${id}** is already ${status}, so I staged nothing.`

    const conflicts: string[][] = []
    if (stated && (stated.asset !== usdc || stated.amount !== invoice.amount)) {
      const asked = formatAmount(stated.amount, stated.asset)
      conflicts.push(['Amount', asked, formatAmount(invoice.amount, usdc)])
    }
    if (to && to !== invoice.payee) conflicts.push(['Payee', code(to), code(invoice.payee)])
    if (conflicts.length > 0) {
      return paragraphs(
        `Your request conflicts with **${id}**, so I staged nothing.`,
        table(['Detail', 'You said', 'The invoice says'], conflicts),
        `Say **Pay invoice ${id}** to pay it as written.`,
      )
    }
    return host.wallet ? pay(host, host.wallet, invoice) : connectWallet
  },
})
