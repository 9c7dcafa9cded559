import { encodeFunctionData, getAddress, parseAbiItem } from 'viem'
import { reviewCard } from '../../../review/review.ts'
import { cardsOf } from '../../../thread/cards.ts'
import { ThreadLog } from '../../../thread/thread-log.ts'
import { permit2 } from '../contract-facts.ts'

const address = (digit) => getAddress(`0x${digit.repeat(40)}`)
export const [me, stranger, usdc, weth, router, vault, nft, mystery] = [...'12345678'].map(address)
const now = Date.UTC(2027, 0, 1)
export const soon = BigInt(now / 1000 + 1200)

export const facts = {
  [me]: { code: 'none' },
  [stranger]: { code: 'none' },
  [usdc]: { code: 'contract', symbol: 'USDC', decimals: 6 },
  [weth]: { code: 'contract', symbol: 'WETH', decimals: 18 },
  [router]: { code: 'contract', name: 'Uniswap V2 Router' },
  [vault]: { code: 'contract', symbol: 'sUSDC', decimals: 6, asset: usdc },
  [nft]: { code: 'contract', symbol: 'APES', isNft: true },
  [mystery]: { code: 'contract' },
  [permit2]: { code: 'contract', name: 'Permit2' },
}

export const encode = (signature, ...args) =>
  encodeFunctionData({ abi: [parseAbiItem(`function ${signature}`)], args })
export const pay = (to, value) => ({ kind: 'call', chainId: 1, from: me, to, value, data: '0x' })
export const call = (to, signature, ...args) => ({
  ...pay(to, 0n),
  data: encode(signature, ...args),
})
export const approve = (amount, spender = router) =>
  call(usdc, 'approve(address,uint256)', spender, amount)
export const transfer = (to, amount = 5_000_000n) =>
  call(usdc, 'transfer(address,uint256)', to, amount)
export const swap = ({ min = 39_679_808_784_612_834n, to = me, deadline = soon } = {}) =>
  call(
    router,
    'swapExactTokensForTokens(uint256,uint256,address[],address,uint256)',
    100_000_000n,
    min,
    [usdc, weth],
    to,
    deadline,
  )

/** A passing simulation of `count` steps, with whatever the test adds. */
export function simulated(count, { chain = {}, backend = {}, last = {} } = {}) {
  const steps = Array.from({ length: count }, (_, index) => ({
    status: 'passed',
    changes: [],
    grants: [],
    ...(index === count - 1 && last),
  }))
  return {
    at: now,
    backend: { verdict: 'passed', steps: [], ...backend },
    chain: {
      verdict: 'passed',
      approximate: false,
      steps,
      funds: { balance: 10n ** 18n, gasCost: 10n ** 14n },
      ...chain,
    },
  }
}

export function review(
  payloads,
  { labels = [], backendForecast, simulation, signature, ...surroundings } = {},
) {
  const events = payloads.map((payload, index) => ({
    type: 'step',
    step: {
      id: `${index}`,
      requestId: 'r',
      stageId: 'evm:1',
      index,
      count: payloads.length,
      version: 1,
      handle: '',
      state: 'open',
      payload,
      label: labels[index],
      review: backendForecast,
    },
  }))
  const log = new ThreadLog()
  log.apply([
    {
      receivedAt: now,
      events: [{ type: 'staged', staged: { id: 'evm:1', signature } }, ...events],
    },
  ])
  return reviewCard(
    { ...cardsOf(log.thread)[0], simulation },
    {
      facts,
      abis: {},
      now,
      nativeSymbol: 'ETH',
      wallet: { address: me, chainId: 1 },
      chainName: (id) => `Chain ${id}`,
      unresolved: [],
      ...surroundings,
    },
  )
}
