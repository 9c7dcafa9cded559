import { randomInt } from 'node:crypto'
import { type Address, parseAbi } from 'viem'
import { formatAmount, type Token, usdc, weth } from '../chain/assets.ts'
import { contracts } from '../chain/contracts.ts'
import type { Host } from '../engine/host.ts'
import {
  type EvmMessage,
  messageDigest,
  type SignatureRequest,
  verifySignature,
} from '../engine/signature-request.ts'
import { tool } from '../engine/tool.ts'
import { shortfall } from './kit/balances.ts'
import { paragraphs } from './kit/markdown.ts'
import { amountPattern, matchPrompt, parseQuantity } from './kit/prompts.ts'
import { scriptedApp } from './kit/scripted-app.ts'
import { askSignature, proofInWords, reportSignature, struct } from './kit/signing.ts'
import { connectWallet } from './kit/staging.ts'

type Side = { token: Token; amount: bigint }

const lifetimeSeconds = 1800n
const signatureAlias = 'order_sig'
const domainFields = { name: 'string', version: 'string', chainId: 'uint256' }

const orderTypes = {
  EIP712Domain: struct(domainFields),
  Order: struct({
    maker: 'address',
    sellToken: 'address',
    sellAmount: 'uint256',
    buyToken: 'address',
    minBuyAmount: 'uint256',
    deadline: 'uint256',
    salt: 'uint256',
  }),
}

const permitTypes = {
  EIP712Domain: struct({ ...domainFields, verifyingContract: 'address' }),
  Permit: struct({
    owner: 'address',
    spender: 'address',
    value: 'uint256',
    nonce: 'uint256',
    deadline: 'uint256',
  }),
}

const orderId = (order: EvmMessage) => `ORD-${messageDigest(order).slice(2, 10)}`
const inWords = ({ token, amount }: Side) => formatAmount(amount, token)
const randomNonce = () => `${randomInt(2 ** 47)}`

function parseSide(text = ''): Side | undefined {
  const quantity = parseQuantity(matchPrompt(text, amountPattern))
  const token = [usdc, weth].find((each) => each === quantity?.asset)
  return quantity && token && { token, amount: quantity.amount }
}

async function placeOrder(host: Host, signer: Address, sell: Side, buy: Side) {
  const tooLittle = await shortfall(host, signer, sell.token, sell.amount)
  if (tooLittle) return tooLittle
  const terms = {
    maker: signer,
    sellToken: sell.token.address,
    sellAmount: `${sell.amount}`,
    buyToken: buy.token.address,
    minBuyAmount: `${buy.amount}`,
  }
  const typedData = {
    domain: { name: 'Sandbox Orders', version: '1', chainId: host.chain.id },
    types: orderTypes,
    primaryType: 'Order',
    message: {
      ...terms,
      deadline: `${(await host.chain.now()) + lifetimeSeconds}`,
      salt: randomNonce(),
    },
  }
  const message = { kind: 'typed-data', typedData } as const
  const order = orderId(message)
  const description = `Sell ${inWords(sell)} for at least ${inWords(buy)}`
  await host.tool({ name: 'build_order', label: 'Build the order', args: terms }, () => ({
    __aomi_tool_return: true,
    __aomi_tool_value: { order, status: 'needs_signature' },
    __aomi_tool_routes: [
      {
        tool: 'evm_commit_message',
        args: { typed_data: typedData, description },
        trigger: { type: 'on_sync_return' },
        bind_as: signatureAlias,
        prompt: 'Ask the wallet to sign the order',
      },
      {
        tool: 'submit_order',
        args: { order },
        trigger: { type: 'on_bound_event', alias: signatureAlias },
        prompt: 'Submit the signed order',
      },
    ],
  }))
  const answer = `Order ${order} is ready to sign. ${description}, within 30 minutes.`
  return askSignature(host, { signer, description, message }, answer)
}

async function permitRouter(host: Host, signer: Address, amount: bigint) {
  const nonce = await host.chain.client.readContract({
    address: usdc.address,
    abi: parseAbi(['function nonces(address owner) view returns (uint256)']),
    functionName: 'nonces',
    args: [signer],
  })
  const chainId = host.chain.id
  const typedData = {
    domain: { name: usdc.name, version: '1', chainId, verifyingContract: usdc.address },
    types: permitTypes,
    primaryType: 'Permit',
    message: {
      owner: signer,
      spender: contracts.router,
      value: `${amount}`,
      nonce: `${nonce}`,
      deadline: `${(await host.chain.now()) + lifetimeSeconds}`,
    },
  }
  const description = `Permit the Uniswap router to spend ${formatAmount(amount, usdc)}`
  return askSignature(
    host,
    { signer, description, message: { kind: 'typed-data', typedData } },
    'The permit is ready to sign. It can be used within 30 minutes.',
  )
}

function proveOwnership(host: Host, signer: Address) {
  const text = `I own the wallet ${signer}.\n\nNonce: ${randomNonce()}`
  return askSignature(
    host,
    { signer, description: 'Prove that you own this wallet', message: { kind: 'personal', text } },
    'Sign this message, and I will check who signed it.',
  )
}

async function afterSignature(host: Host, request: SignatureRequest) {
  const { message, outcome } = request
  if (message.kind !== 'typed-data' || message.typedData.primaryType !== 'Order') {
    return reportSignature(host, request)
  }
  if (outcome?.state !== 'confirmed') {
    return `${await reportSignature(host, request)} No order was placed.`
  }
  const order = orderId(message)
  const args = { order, [signatureAlias]: outcome.signature }
  const proof = await host.tool(
    { name: 'submit_order', label: 'Submit the signed order', args },
    async () => ({
      order,
      status: 'open',
      ...(await verifySignature(host.chain, request, outcome.signature)),
    }),
  )
  return paragraphs(
    `**Order placed.** The signature on ${order} ${proofInWords(proof)}.`,
    'Nobody fills orders in the sandbox, so your balances stay as they are.',
  )
}

/** What a prompt asks for, to be run once there is a wallet. */
function readIntent(host: Host, prompt: string) {
  const order = matchPrompt(prompt, '(?:place an order to )?sell (?<sell>.+?) for (?<buy>.+)')
  const [sell, buy] = [parseSide(order?.sell), parseSide(order?.buy)]
  if (sell && buy && sell.token !== buy.token) {
    return (signer: Address) => placeOrder(host, signer, sell, buy)
  }
  const permit = parseQuantity(
    matchPrompt(prompt, `permit the (?:uniswap )?router to spend ${amountPattern}`),
  )
  if (permit?.asset === usdc) return (signer: Address) => permitRouter(host, signer, permit.amount)
  if (matchPrompt(prompt, 'prove (?:that )?i own (?:this|my) wallet')) {
    return (signer: Address) => proveOwnership(host, signer)
  }
  return undefined
}

export const ordersApp = scriptedApp({
  name: 'orders',
  label: 'Orders',
  summary: 'Asks for signatures on orders, permits and messages, and verifies them.',
  features: ['trading'],
  tools: [
    tool('build_order', 'Builds a limit order for the maker to sign.', {
      maker: ['string', 'The account that sells.'],
      sellToken: ['string', 'The contract of the token to sell.'],
      sellAmount: ['string', 'The amount to sell, in base units.'],
      buyToken: ['string', 'The contract of the token to buy.'],
      minBuyAmount: ['string', 'The least to accept, in base units.'],
    }),
    tool('submit_order', 'Places a signed order.', {
      order: ['string', "The order's id."],
      [signatureAlias]: ['string', "The maker's signature."],
    }),
  ],
  starters: [
    'Place an order to sell 100 USDC for 0.04 WETH',
    'Permit the router to spend 100 USDC',
    'Prove that I own this wallet',
  ],
  afterSignature,
  async reply(host, prompt) {
    const act = readIntent(host, prompt)
    return act && (host.wallet ? act(host.wallet) : connectWallet)
  },
})
