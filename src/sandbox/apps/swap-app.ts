import { type Address, getAbiItem } from 'viem'
import { type Asset, formatAmount, formatRounded, weth } from '../chain/assets.ts'
import { contracts, routerAbi } from '../chain/contracts.ts'
import type { Proposal } from '../engine/batch-request.ts'
import type { Host } from '../engine/host.ts'
import { tool } from '../engine/tool.ts'
import { shortfall } from './kit/balances.ts'
import { paragraphs, table } from './kit/markdown.ts'
import { parseTrade } from './kit/prompts.ts'
import { approval, contractCall } from './kit/proposals.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { askWallet, connectWallet, stageAfresh } from './kit/staging.ts'

type Trade = { amount: bigint; input: Asset; output: Asset }
type Quote = Trade & { path: Address[]; expected: bigint; minimum: bigint }

const slippageBps = 50n
const deadlineSeconds = 1200n
/** A pair keeps its reserves in 112 bits. */
const poolCapacity = 2n ** 111n

const tradeArgs = ({ amount, input, output }: Trade) => ({
  token_in: input.symbol,
  token_out: output.symbol,
  amount_in: `${amount}`,
})

const tradeFields = {
  token_in: ['string', 'The symbol of the token to pay.'],
  token_out: ['string', 'The symbol of the token to receive.'],
  amount_in: ['string', 'The amount to pay, in base units.'],
} satisfies Parameters<typeof tool>[2]
export const quoteTool = tool('get_quote', 'Quotes a swap on Uniswap V2.', tradeFields)

export async function getQuote(host: Host, trade: Trade): Promise<Quote> {
  const path = [trade.input, trade.output].map(({ address }) => address ?? weth.address)
  const [, expected = 0n] = await host.chain.client.readContract({
    address: contracts.router,
    abi: routerAbi,
    functionName: 'getAmountsOut',
    args: [trade.amount, path],
  })
  const minimum = (expected * (10_000n - slippageBps)) / 10_000n
  await host.tool(
    { name: 'get_quote', label: 'Quote on Uniswap V2', args: tradeArgs(trade) },
    () => ({
      amount_out: `${expected}`,
      minimum_out: `${minimum}`,
      pool_fee_bps: 30,
      path,
    }),
  )
  return { ...trade, path, expected, minimum }
}

export function swapCall(quote: Quote, recipient: Address, deadline: bigint) {
  const { amount, input, output, minimum, path } = quote
  const label = `Swap ${formatAmount(amount, input)} for ${output.symbol}`
  const shared = { to: contracts.router, label, kind: 'swap' }
  const terms = [minimum, path, recipient, deadline]
  if (!input.address) {
    const method = getAbiItem({ abi: routerAbi, name: 'swapExactETHForTokens' })
    return contractCall({ ...shared, method, args: terms, value: amount })
  }
  const name = output.address ? 'swapExactTokensForTokens' : 'swapExactTokensForETH'
  const method = getAbiItem({ abi: routerAbi, name })
  return contractCall({ ...shared, method, args: [amount, ...terms] })
}

function routeHints(proposals: Proposal[]) {
  const aliases = proposals.map(({ kind }) => `${kind}_id`)
  return [
    ...proposals.map(({ to, label, value, data }, index) => ({
      tool: 'evm_stage_tx',
      args: { to, description: label, value: `${value}`, data: { raw: data } },
      trigger: { type: 'on_sync_return' },
      bind_as: aliases[index],
      prompt: label,
    })),
    {
      tool: 'simulate_batch',
      args: {},
      trigger: { type: 'on_bound_event', alias: aliases.at(-1) },
      bind_as: 'dry_run',
      prompt: 'Dry-run the steps in order',
    },
    {
      tool: 'evm_commit_txs',
      args: {},
      trigger: { type: 'on_bound_event', alias: 'dry_run' },
      prompt: 'Ask the wallet, if the dry run passes',
    },
  ]
}

function quoteTable({ amount, input, output, expected, minimum }: Quote) {
  return table(
    ['You pay', 'You receive', 'At least (0.5% slippage)'],
    [
      [
        formatAmount(amount, input),
        formatRounded(expected, output),
        formatRounded(minimum, output),
      ],
    ],
  )
}

async function swap(host: Host, wallet: Address, trade: Trade) {
  await host.say("I'll check your balance, get a quote and build the swap.")
  const tooLittle = await shortfall(host, wallet, trade.input, trade.amount)
  if (tooLittle) return tooLittle
  const quote = await getQuote(host, trade)
  if (quote.minimum === 0n) return `That is too little to buy any ${trade.output.symbol}.`

  const deadline = (await host.chain.now()) + deadlineSeconds
  const proposals = [
    ...approval(trade.input, trade.amount, contracts.router, 'the Uniswap router'),
    swapCall(quote, wallet, deadline),
  ]
  const args = { ...tradeArgs(trade), recipient: wallet, slippage_bps: Number(slippageBps) }
  await host.tool({ name: 'build_swap', label: 'Build the swap', args }, () => ({
    __aomi_tool_return: true,
    __aomi_tool_value: { minimum_out: `${quote.minimum}`, deadline: Number(deadline) },
    __aomi_tool_routes: routeHints(proposals),
  }))
  await stageAfresh(host, wallet, proposals)
  const steps = proposals.length > 1 ? 'It approves exactly that amount, then swaps. ' : ''
  const answer = paragraphs(
    'The swap passed its dry run.',
    quoteTable(quote),
    `${steps}It is valid for 20 minutes.`,
  )
  return askWallet(host, wallet, answer)
}

export const swapApp = scriptedApp({
  name: 'swap',
  label: 'Swap',
  summary: 'Quotes and swaps USDC against WETH or ETH on Uniswap V2.',
  features: ['trading'],
  tools: [
    quoteTool,
    tool('build_swap', 'Builds the transactions of a swap.', {
      ...tradeFields,
      recipient: ['string', 'The account that receives the tokens.'],
      slippage_bps: ['integer', 'How far the price may move, in basis points.'],
    }),
  ],
  starters: ['Swap 100 USDC for WETH', 'Quote 100 USDC for WETH', 'Swap 0.5 ETH for USDC'],
  async reply(host, prompt) {
    const trade = parseTrade(prompt)
    if (!trade) return undefined
    if (!trade.quoteOnly) return host.wallet ? swap(host, host.wallet, trade) : connectWallet
    if (trade.amount > poolCapacity) return 'That is more than the pool can take.'
    return paragraphs(
      'Here is the price on Uniswap V2 right now, after its 0.3% fee.',
      quoteTable(await getQuote(host, trade)),
      'This is only a quote. Nothing is staged.',
    )
  },
})
