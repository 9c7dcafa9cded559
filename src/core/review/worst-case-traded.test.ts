import fc from 'fast-check'
import { erc20Abi, maxUint256, parseEther, zeroAddress } from 'viem'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { checkedCard } from './testing/checked-card.ts'
import { poolFee, startUniswapMarket, trader, user } from './testing/uniswap-market.ts'

let market: Awaited<ReturnType<typeof startUniswapMarket>>
beforeAll(async () => {
  market = await startUniswapMarket()
}, 60_000)
afterAll(() => market?.stop())

const soundSwaps = fc.record({
  version: fc.constantFrom('v2', 'v3', 'v3'),
  exact: fc.constantFrom('in', 'out'),
  route: fc.constantFrom('ETH token', 'token ETH', 'WETH token', 'token WETH'),
  amount: fc.bigInt(parseEther('0.001'), parseEther('10')),
  slippage: fc.bigInt(0n, 990n),
  /** V3 only: the output passes through the router, which takes a fee of so many basis points. */
  sweepFee: fc.constantFrom(undefined, 0n, 85n),
  /** V3 only: an exact input stops once the price has moved 4% further than it should. */
  hasPriceLimit: fc.boolean(),
  /** V3 only: the coin that is sent beyond the need, in basis points of it. */
  spareCoin: fc.constantFrom(0n, 0n, 200n, 900n, 20_000n),
})

const flaws = fc.record(
  {
    slippage: fc.oneof(fc.bigInt(900n, 1300n), fc.bigInt(1300n, 10_000n)),
    payee: fc.constantFrom('trader', 'router'),
    approval: fc.constantFrom('double', 'unlimited', 'also the trader'),
    refund: fc.constantFrom('none', 'unwrap'),
    collects: fc.constant(false),
  },
  { requiredKeys: [] },
)
/** Mostly one flaw at a time, since one serious risk would hide the lack of another. */
const someFlaws = fc
  .tuple(
    flaws,
    fc.subarray(['slippage', 'payee', 'approval', 'refund', 'collects'], { maxLength: 2 }),
  )
  .map(([all, kept]) =>
    Object.fromEntries(Object.entries(all).filter(([key]) => kept.includes(key))),
  )

const plus = (amount, bps) => (amount * (10_000n + bps)) / 10_000n

/** Both pools trade as x·y = k with a fee of 0.3%, since V3's liquidity spans every price. */
function quote({ exact, amount }) {
  const depth = parseEther('1000')
  return exact === 'in'
    ? { pays: amount, gets: (amount * 997n * depth) / (depth * 1000n + amount * 997n) }
    : { pays: (depth * amount * 1000n) / ((depth - amount) * 997n) + 1n, gets: amount }
}

function endsOf({ route }) {
  const [from, to] = route.split(' ')
  const [input, output] = [from, to].map((name) => (name === 'token' ? market.token : market.weth))
  return { input, output, paysCoin: from === 'ETH', getsCoin: to === 'ETH' }
}

function v2Call(swap, { most, least, payee }) {
  const { input, output, paysCoin, getsCoin } = endsOf(swap)
  const [from, to] = [paysCoin, getsCoin].map((isCoin) => (isCoin ? 'ETH' : 'Tokens'))
  const name = swap.exact === 'in' ? `swapExact${from}For${to}` : `swap${from}ForExact${to}`
  const amounts = paysCoin ? [least] : swap.exact === 'in' ? [most, least] : [least, most]
  const args = [...amounts, [input.address, output.address], payee, market.deadline]
  return market.v2.call(name, args, paysCoin ? most : 0n)
}

function v3Call(swap, { most, least, payee }) {
  const { v3, deadline } = market
  const { input, output, paysCoin, getsCoin } = endsOf(swap)
  const { exact, sweepFee, spareCoin, refund, collects = true } = swap
  const isSwept = getsCoin || sweepFee !== undefined
  const terms = [input.address, output.address, poolFee, isSwept ? zeroAddress : payee, deadline]
  const fee = sweepFee ? [sweepFee, trader] : []
  const withFee = sweepFee ? 'WithFee' : ''
  const move = 200n + (most * 10_000n) / parseEther('1000')
  const isFalling = BigInt(input.address) < BigInt(output.address)
  const priceLimit = swap.hasPriceLimit ? plus(2n ** 96n, isFalling ? -move : move) : 0n
  const steps = [
    exact === 'in'
      ? v3.call('exactInputSingle', [
          [...terms, most, isSwept && collects ? 0n : least, priceLimit],
        ])
      : v3.call('exactOutputSingle', [[...terms, least, most, 0n]]),
    isSwept &&
      collects &&
      (getsCoin
        ? v3.call(`unwrapWETH9${withFee}`, [least, payee, ...fee])
        : v3.call(`sweepToken${withFee}`, [output.address, least, payee, ...fee])),
    refund === 'unwrap' ? v3.call('unwrapWETH9', [0n, user]) : !refund && v3.call('refundETH'),
  ]
  const calls = steps.filter(Boolean).map(({ data }) => data)
  return v3.call('multicall', [calls], paysCoin ? plus(most, spareCoin) : 0n)
}

function callsOf(swap) {
  const { input, paysCoin, getsCoin } = endsOf(swap)
  const { pays, gets } = quote(swap)
  const router = market[swap.version].address
  // One more basis point leaves room for V3's rounding.
  const room = swap.slippage + 1n
  const most = swap.exact === 'in' ? pays : plus(pays, room)
  const least = swap.exact === 'out' ? gets : room > 10_000n ? 0n : plus(gets, -room)
  // Neither router accepts the coin.
  const payee = { trader, router: getsCoin ? trader : router }[swap.payee] ?? user
  const allowed = { double: 2n * most, unlimited: maxUint256 }[swap.approval] ?? most
  return [
    ...(paysCoin ? [] : [input.call('approve', [router, allowed])]),
    ...(swap.approval === 'also the trader' ? [input.call('approve', [trader, most])] : []),
    (swap.version === 'v2' ? v2Call : v3Call)(swap, { most, least, payee }),
  ]
}

/** The trader's largest trade in the same direction after which the user's calls still succeed. */
async function frontRun(swap, calls) {
  const { node, v2, v3, deadline } = market
  const { input, output } = endsOf(swap)
  const path = [input.address, output.address]
  const trade = (size) =>
    swap.version === 'v2'
      ? v2.call('swapExactTokensForTokens', [size, 0n, path, trader, deadline])
      : v3.call('exactInputSingle', [[...path, poolFee, trader, deadline, size, 0n, 0n]])
  // The size is searched by its logarithm, from a thousandth of a token to 100,000.
  const sizeAt = (power) => BigInt(Math.round(10 ** power))
  let [fits, fails] = [15, 23]
  for (let round = 0; round < 11; round++) {
    const power = (fits + fails) / 2
    const all = [
      { account: trader, ...trade(sizeAt(power)) },
      ...calls.map((call) => ({ account: user, ...call })),
    ]
    const [block] = await node.simulateBlocks({ blocks: [{ calls: all }] })
    if (block.calls.every(({ status }) => status === 'success')) fits = power
    else fails = power
  }
  if (fits > 15) await market.mine(trader, trade(sizeAt(fits)))
}

const read = (asset, functionName, args) =>
  market.node.readContract({ address: asset.address, abi: erc20Abi, functionName, args })

async function holdingsOf(address) {
  const { node, weth, token } = market
  return {
    native: await node.getBalance({ address }),
    [weth.address]: await read(weth, 'balanceOf', [address]),
    [token.address]: await read(token, 'balanceOf', [address]),
  }
}

/** Empties the V3 router and uses every allowance. Returns the assets that the router gave up. */
async function takeWhatIsInReach() {
  const { mine, v3, weth, token } = market
  const left = Object.entries(await holdingsOf(v3.address)).filter(([, amount]) => amount > 0n)
  for (const [asset] of left)
    await mine(
      trader,
      asset === 'native' ? v3.call('refundETH') : v3.call('sweepToken', [asset, 0n, trader]),
    )
  for (const asset of [weth, token]) {
    const allowed = await read(asset, 'allowance', [user, trader])
    if (allowed > 0n) await mine(trader, asset.call('transferFrom', [user, trader, allowed]))
  }
  return left.map(([asset]) => asset)
}

async function play(swap) {
  const calls = callsOf(swap)
  const { card, checker, review } = checkedCard({ url: market.url, chainId: 1, from: user, calls })
  const simulation = await checker.simulate(card())
  expect(simulation.chain.verdict).toBe('passed')
  const { worst, risks } = review({ simulation })

  const before = await holdingsOf(user)
  await frontRun(swap, calls)
  for (const call of calls) before.native -= (await market.mine(user, call)).fee
  const swept = await takeWhatIsInReach()
  const after = await holdingsOf(user)
  const changes = Object.keys(after).map((asset) => ({
    asset,
    amount: after[asset] - before[asset],
  }))
  return { worst, changes, swept, serious: risks.filter(({ level }) => level === 'serious') }
}

/** In basis points, against the quote less the fee that the call names. WETH counts as ETH. */
function lossOf(swap, changes) {
  const total = (isToken) =>
    changes
      .filter(({ asset }) => (asset === market.token.address) === isToken)
      .reduce((sum, { amount }) => sum + amount, 0n)
  const sellsToken = swap.route.startsWith('token')
  const { pays, gets } = quote(swap)
  const fair = plus(gets, swap.version === 'v3' ? -(swap.sweepFee ?? 0n) : 0n)
  return 10_000n - (10_000n * total(!sellsToken) * pays) / (-total(sellsToken) * fair)
}

test('another trader can do no worse than the card says, and a large loss was a serious risk', async () => {
  const seen = { sound: 0, largeLoss: 0, atTheLimit: 0, swept: 0 }
  const property = fc.asyncProperty(soundSwaps, someFlaws, async (sound, flaws) => {
    const swap = { ...sound, ...flaws }
    const id = await market.node.snapshot()
    const { worst, changes, swept, serious } = await play(swap).finally(() =>
      market.node.revert({ id }),
    )

    for (const { asset, amount } of changes) {
      const outcome = worst.outcomes.find((one) => one.asset === asset) ?? { worst: 0n }
      const exposed = worst.allowances.find((one) => one.token === asset && one.spender === trader)
      expect(outcome.worst, `a worst case for ${asset}`).toBeDefined()
      expect(amount, asset).toBeGreaterThanOrEqual(outcome.worst - (exposed?.amount ?? 0n))
      const gap = (outcome.expected ?? 0n) - outcome.worst
      if (gap > 0n && (amount - outcome.worst) * 20n < gap) seen.atTheLimit++
    }
    const stranded = worst.steps.flatMap((step) => step.stranded.map(({ asset }) => asset))
    expect(stranded).toEqual(expect.arrayContaining(swept))
    seen.swept += swept.length

    if (lossOf(swap, changes) > 1000n) {
      seen.largeLoss++
      expect(serious, 'a serious risk').not.toEqual([])
    }
    if (Object.keys(flaws).length === 0) {
      seen.sound++
      expect(serious).toEqual([])
    }
  })
  const numRuns = Number(process.env.WORST_CASE_DRAWS ?? 120)
  await fc.assert(property, { seed: 19, numRuns, endOnFailure: true })
  // The draws must reach each thing that is claimed of them.
  for (const [kind, count] of Object.entries(seen)) expect(count, kind).toBeGreaterThan(3)
}, 600_000)
