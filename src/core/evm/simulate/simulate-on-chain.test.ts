import { createServer } from 'node:http'
import {
  type Address,
  createClient,
  getAddress,
  http,
  maxUint256,
  parseEther,
  zeroHash,
} from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest'
import { netChanges, signedAmount } from '../../thread/chain-simulation.ts'
import { gasPriceOracle } from './data-fee.ts'
import { simulateOnChain } from './simulate-on-chain.ts'
import { approve, callTo, startTestChain, transfer } from './testing/test-chain.ts'

const payee = getAddress('0x000000000000000000000000000000000000beef')
const chain = await startTestChain()
const { usdc, weth, router, steadyVault: vault } = chain.contracts
const quirks = await chain.deploy(await chain.newAccount(), 'Quirks')
let me: Address

beforeEach(async () => {
  me = await chain.newAccount()
})
afterAll(() => chain.stop())

const pay = (value) => ({ to: payee, value, data: '0x' })
const deposit = (amount) => callTo(vault, 'deposit(uint256, address)', [amount, me])
const swapFor = (output, amount, deadline = maxUint256) =>
  callTo(router, `swapExactTokensFor${output}(uint256, uint256, address[], address, uint256)`, [
    amount,
    1n,
    [usdc, weth],
    me,
    deadline,
  ])
const swap = (output = 'Tokens') => [
  approve(usdc, router, 150_000_000n),
  swapFor(output, 10n ** 8n),
]
const out = (asset, amount, rest) => ({ asset, direction: 'out', amount, ...rest })
const into = (asset, amount, rest) => ({ asset, direction: 'in', amount, ...rest })
const statuses = ({ steps }) => steps.map(({ status }) => status)
const rpcError = (code, message) => Object.assign(new Error(message), { code })

function withoutSimulate({ method }) {
  if (method === 'eth_simulateV1') throw rpcError(-32601, 'Method not found')
}
function withoutOverrides(request) {
  withoutSimulate(request)
  if (request.method === 'eth_call' && request.params.length > 2) {
    throw rpcError(-32602, 'too many arguments, want at most 2')
  }
}
const measuring = [
  ['eth_simulateV1', undefined],
  ['the batch runner', withoutSimulate],
]
const everyMethod = [...measuring, ['a plain call', withoutOverrides]]

describe.each(measuring)('with %s', (_, intercept) => {
  test.each([
    ['a native transfer', () => [pay(parseEther('0.25'))]],
    ['a token transfer', () => [transfer(usdc, payee, 1_234_567n)]],
    ['an approval and a swap', () => swap()],
    ['an approval and a swap for ETH', () => swap('ETH')],
    ['an approval and a deposit', () => [approve(usdc, vault, 7_000_001n), deposit(7_000_001n)]],
  ])('the changes of %s equal the mined ones, step by step', async (_, build) => {
    const calls = build()
    const result = await chain.simulate(me, calls, { intercept, tokens: intercept ? [weth] : [] })
    expect(result).toMatchObject({ verdict: 'passed', approximate: Boolean(intercept) })
    expect(netChanges(result.steps)).not.toEqual([])

    const assets = ['native', usdc, weth, vault]
    const balances = () => Promise.all(assets.map((asset) => chain.balanceOf(me, asset)))
    for (const [index, call] of calls.entries()) {
      const before = await balances()
      const { gasUsed, effectiveGasPrice } = await chain.mine(me, call)
      const after = await balances()
      after[0] += gasUsed * effectiveGasPrice
      const mined = assets.map((asset, i) => [asset, after[i] - before[i]]).filter(([, by]) => by)
      const simulated = result.steps[index].changes.map((one) => [one.asset, signedAmount(one)])
      expect(new Map(simulated)).toEqual(new Map(mined))
    }
  })

  test('a token that returns no data works, and spending is not a new grant', async () => {
    const token = await chain.deploy(me, 'QuietToken')
    const pull = callTo(quirks, 'pull(address, uint256)', [token, 30n])
    const calls = [approve(token, quirks, 100n), pull, transfer(token, payee, 5n)]
    const allowances = intercept ? [{ token, spender: quirks }] : []
    const { verdict, steps } = await chain.simulate(me, calls, { intercept, allowances })
    expect(verdict).toBe('passed')
    expect(steps.map(({ changes }) => changes)).toEqual([[], [out(token, 30n)], [out(token, 5n)]])
    expect(steps.map(({ grants }) => grants)).toEqual([
      [{ kind: 'allowance', token, spender: quirks, amount: 100n, remaining: 70n }],
      [],
      [],
    ])
  })

  test('interest that accrues by the second is no change', async () => {
    const token = await chain.deploy(me, 'GrowingToken')
    const { steps } = await chain.simulate(me, [approve(token, router, 0n), pay(1n)], { intercept })
    expect(steps.map(({ changes }) => changes)).toEqual([[], [out('native', 1n)]])
  })

  test("the native coin's token is no second row, and a token that moves in step with it is", async () => {
    const token = await chain.deploy(me, 'NativeFace')
    const five = pay(parseEther('5'))
    expect(await chain.simulate(me, [five], { intercept, tokens: [token] })).toMatchObject({
      steps: [{ changes: [out('native', five.value)] }],
      nativeFace: { token, scale: 10n ** 12n },
    })
    await chain.mine(me, callTo(weth, 'deposit()', [], parseEther('40')))
    await chain.node.setBalance({ address: me, value: parseEther('40') })
    const both = await chain.simulate(me, [five, transfer(weth, payee, five.value)], { intercept })
    expect(netChanges(both.steps)).toEqual([out('native', five.value), out(weth, five.value)])
    expect(both.nativeFace).toBeUndefined()
  })

  test('a token that answers false but does move has not failed', async () => {
    const token = await chain.deploy(me, 'FalseToken')
    const send = callTo(token, 'transferFrom(address, address, uint256)', [me, payee, 30n])
    const { steps } = await chain.simulate(me, [send], { intercept })
    expect(steps).toMatchObject([{ status: 'passed', changes: [out(token, 30n)] }])
  })

  test("the account's own signature passes a check like Permit2's, and another's does not", async () => {
    const [mine, other] = [0, 1].map(() => privateKeyToAccount(generatePrivateKey()))
    await chain.node.setBalance({ address: mine.address, value: 1n })
    const check = async (signer) => {
      const signature = await signer.sign({ hash: zeroHash })
      const call = callTo(quirks, 'checkSignature(bytes32, bytes)', [zeroHash, signature])
      return statuses(await chain.simulate(mine.address, [call, call], { intercept }))
    }
    expect(await check(mine)).toEqual(['passed', 'passed'])
    expect(await check(other)).toEqual(['reverted', 'skipped'])
  })

  test('approving less than before is a grant, and revoking is not', async () => {
    await chain.mine(me, approve(usdc, router, maxUint256))
    const calls = [approve(usdc, router, 5n), approve(usdc, router, 0n)]
    const allowances = [{ token: usdc, spender: router }]
    const { steps } = await chain.simulate(me, calls, { intercept, allowances })
    expect(steps.map(({ grants }) => grants)).toMatchObject([[{ amount: 5n, remaining: 0n }], []])
  })

  test('a step may spend what an earlier one brought in, and no more', async () => {
    const spend = (ether) =>
      chain.simulate(me, [...swap('ETH'), pay(parseEther(ether))], { intercept })
    expect((await spend('100.001')).verdict).toBe('passed')
    expect(statuses(await spend('200'))).toEqual(['passed', 'passed', 'reverted'])
  })

  test('trap 6: a value above the balance reverts its own step', async () => {
    const calls = [pay(parseEther('60')), pay(parseEther('60')), pay(1n)]
    const result = await chain.simulate(me, calls, { intercept })
    expect(result).toMatchObject({ verdict: 'reverted', funds: { balance: parseEther('100') } })
    expect(statuses(result)).toEqual(['passed', 'reverted', 'skipped'])
    expect(result.steps[1].reason).toBe(
      'it sends 60 of the native coin, and the account holds only 40',
    )
  })
})

describe('the traps of eth_simulateV1', () => {
  test('trap 1: asset changes are found with no call that lacks a target', async () => {
    const sent = []
    const intercept = ({ method, params }) => {
      if (method === 'eth_simulateV1') sent.push(...params[0].blockStateCalls)
    }
    const { steps } = await chain.simulate(me, swap(), { intercept })
    expect(steps[1].changes.map(({ asset }) => asset)).toEqual([usdc, weth])
    expect(sent.flatMap(({ calls }) => calls).map(({ to }) => Boolean(to))).not.toContain(false)
  })

  test('trap 2: the gas of a later call equals the mined gas', async () => {
    // A pool does extra work in the first swap of a second, so both runs must be in a new one.
    await chain.node.mine({ blocks: 2, interval: 2 })
    const { steps } = await chain.simulate(me, swap())
    const mined = []
    for (const call of swap()) mined.push((await chain.mine(me, call)).gasUsed)
    expect(steps.map(({ gasUsed }) => gasUsed)).toEqual(mined)
  })

  test('trap 3: an ETH transfer undone by an inner revert is not counted', async () => {
    const { steps } = await chain.simulate(me, [callTo(quirks, 'undoRefund()', [], 9n)])
    expect(steps[0].changes).toEqual([out('native', 9n)])
  })

  test('trap 4: wrapping ETH shows, though it emits no Transfer', async () => {
    const { steps } = await chain.simulate(me, [callTo(weth, 'deposit()', [], 9n)])
    expect(steps[0].changes).toEqual([out('native', 9n), into(weth, 9n)])
  })

  test('trap 5: a failure is decoded, and the calls after it are skipped', async () => {
    const result = await chain.simulate(me, [pay(1n), deposit(5n), pay(2n)])
    expect(result.steps).toMatchObject([
      { status: 'passed', changes: [out('native', 1n)] },
      {
        status: 'reverted',
        reason: expect.stringMatching(
          /^the token has not been approved for this\. ERC20InsufficientAllowance\(/,
        ),
      },
      { status: 'skipped', changes: [] },
    ])
  })

  test('trap 6: no ETH for gas and a target with no code both pass, and funds tell', async () => {
    await chain.node.setBalance({ address: me, value: 1n })
    const { verdict, steps, funds } = await chain.simulate(me, [transfer(payee, me, 1n)])
    expect([verdict, steps[0].changes]).toEqual(['passed', []])
    const gasCost = steps[0].gasUsed * (await chain.node.getGasPrice())
    expect(funds).toEqual({ balance: 1n, gasCost })
    expect(gasCost).toBeGreaterThan(1n)
  })

  test('trap 7: a deadline is judged by the clock, not by an idle chain', async () => {
    const deadline = (await chain.node.getBlock()).timestamp + 600n
    const calls = [approve(usdc, router, 10n ** 6n), swapFor('Tokens', 10n ** 6n, deadline)]
    expect((await chain.simulate(me, calls)).verdict).toBe('passed')
    const late = await chain.simulate(me, calls, { nowMs: Date.now() + 3_600_000 })
    expect(late.steps[1].reason).toBe('UniswapV2Router: EXPIRED')
  })
})

describe('NFTs', () => {
  test('ERC-721 moves and grants carry their ids', async () => {
    const art = await chain.deploy(me, 'Art')
    const { steps } = await chain.simulate(me, [
      callTo(art, 'mint(uint256)', [0n]),
      approve(art, payee, 0n),
      callTo(art, 'setApprovalForAll(address, bool)', [payee, true]),
      callTo(art, 'transferFrom(address, address, uint256)', [me, payee, 0n]),
      callTo(art, 'setApprovalForAll(address, bool)', [payee, false]),
    ])
    expect(steps.map(({ changes, grants }) => [...changes, ...grants])).toEqual([
      [into(art, 1n, { tokenId: 0n })],
      [{ kind: 'token', token: art, spender: payee, amount: 0n }],
      [{ kind: 'operator', token: art, spender: payee }],
      [out(art, 1n, { tokenId: 0n })],
      [],
    ])
  })

  test('ERC-1155 moves carry their ids and amounts', async () => {
    const items = await chain.deploy(me, 'Items')
    const ids = [1n, 2n]
    const send = 'safeTransferFrom(address, address, uint256, uint256, bytes)'
    const { steps } = await chain.simulate(me, [
      callTo(items, 'mint(uint256[], uint256[])', [ids, ids.map((id) => id * 10n)]),
      callTo(items, send, [me, payee, 2n, 3n, '0x']),
    ])
    expect(steps.map(({ changes }) => changes)).toEqual([
      [into(items, 10n, { tokenId: 1n }), into(items, 20n, { tokenId: 2n })],
      [out(items, 3n, { tokenId: 2n })],
    ])
  })

  test('the batch runner accepts an NFT, and does not show it as a token amount', async () => {
    const mint = callTo(await chain.deploy(me, 'Art'), 'mint(uint256)', [7n])
    const result = await chain.simulate(me, [mint], { intercept: withoutSimulate })
    expect(result).toMatchObject({ verdict: 'passed', steps: [{ changes: [] }] })
    expect(result.note).toContain('NFTs')
  })
})

describe.each(everyMethod)('a failure under %s', (_, intercept) => {
  test.each([
    [
      'a revert',
      () => deposit(5n),
      /^the token has not been approved for this\. ERC20InsufficientAllowance\(/,
    ],
    ['running out of gas', () => callTo(quirks, 'burnGas()'), /ran out of gas/],
    ['too high a value', () => pay(parseEther('101')), /holds only 100$/],
  ])('%s blocks the batch', async (_, build, reason) => {
    const result = await chain.simulate(me, [build(), pay(1n)], { intercept })
    expect([result.verdict, ...statuses(result)]).toEqual(['reverted', 'reverted', 'skipped'])
    expect(result.steps[0].reason).toMatch(reason)
  })

  test('a transfer that answers false blocks the batch', async () => {
    const calls = [transfer(await chain.deploy(me, 'FalseToken'), payee, 100n), pay(1n)]
    expect(await chain.simulate(me, calls, { intercept })).toMatchObject({
      verdict: 'reverted',
      steps: [{ status: 'reverted', returnedFalse: true }, { status: 'skipped' }],
    })
  })

  test('an OffchainLookup revert fetches nothing', async () => {
    const server = await startFailingServer()
    const lookUp = callTo(quirks, 'lookUp(string[])', [[server.url]])
    const { steps } = await chain.simulate(me, [lookUp], { intercept })
    expect(steps[0].reason).toBe(
      'it asks for data from a website, which a transaction cannot fetch',
    )
    expect(server.requests).toEqual([])
  })

  test.each([-32603, -32005, -32000])('RPC error %i is no pass and no revert', async (code) => {
    const failing = (request) => {
      intercept?.(request)
      const isRun = request.method === (intercept ? 'eth_call' : 'eth_simulateV1')
      if (isRun) throw rpcError(code, 'header not found')
    }
    expect(await chain.simulate(me, [pay(1n)], { intercept: failing })).toMatchObject({
      verdict: 'unavailable',
      steps: [],
      funds: { balance: parseEther('100') },
    })
  })
})

describe('a limited or failing RPC', () => {
  const ignoringOverrides = (request) => {
    withoutSimulate(request)
    return { ...request, params: request.params?.slice(0, 2) }
  }

  test.each([
    ['refuses', withoutOverrides],
    ['ignores', ignoringOverrides],
  ])('one that %s overrides can pass a single call, but not a batch', async (_, intercept) => {
    expect(await chain.simulate(me, [pay(1n)], { intercept })).toMatchObject({
      verdict: 'passed',
      approximate: true,
      steps: [{ gasUsed: 21_000n }],
      note: expect.stringContaining('balance changes are unknown'),
    })
    expect(await chain.simulate(me, swap(), { intercept })).toMatchObject({
      verdict: 'unavailable',
      note: expect.stringContaining('were not simulated'),
    })
  })

  test.each([
    ['a pass unavailable', () => [pay(1n)], 'unavailable'],
    ['a revert in place', () => [pay(1n), deposit(5n)], 'reverted'],
  ])('a fault while measuring leaves %s', async (_, build, verdict) => {
    let runs = 0
    const intercept = ({ method }) => {
      if (method === 'eth_simulateV1' && ++runs > 1) throw rpcError(-32005, 'rate limited')
    }
    expect((await chain.simulate(me, build(), { intercept })).verdict).toBe(verdict)
  })

  test('a revert that only the stand-in meets does not block', async () => {
    const call = callTo(quirks, 'refuseContracts()')
    const run = (calls) => chain.simulate(me, calls, { intercept: withoutSimulate })
    expect((await run([call])).verdict).toBe('passed')
    expect(await run([pay(1n), call])).toMatchObject({
      verdict: 'unavailable',
      note: expect.stringContaining('Step 2 failed in the approximate simulation (no contracts)'),
    })
  })

  test("the fee includes an OP-stack chain's data fee, or says that it does not", async () => {
    const fee = async (options) => {
      const { steps, funds, note } = await chain.simulate(me, swap(), options)
      const gas = steps[0].gasUsed + steps[1].gasUsed
      return { data: funds.gasCost - gas * (await chain.node.getGasPrice()), note }
    }
    const bytecode = await chain.node.getCode({ address: await chain.deploy(me, 'FeeOracle') })
    expect(await fee()).toEqual({ data: 0n })
    await chain.node.setCode({ address: gasPriceOracle, bytecode })
    onTestFinished(() => chain.node.setCode({ address: gasPriceOracle, bytecode: '0x' }))
    // A gwei for each of the 68 and 260 bytes of calldata, and for the transactions around them.
    const bytes = Number((await fee()).data) / 1e9
    expect(bytes).toBeGreaterThan(328)
    expect(bytes).toBeLessThan(328 + 2 * 130)

    const intercept = ({ method }) => {
      if (method === 'eth_call') throw rpcError(-32005, 'rate limited')
    }
    expect(await fee({ intercept })).toEqual({
      data: 0n,
      note: expect.stringContaining('leaves out'),
    })
  })

  test('the note does not quote the URL, which may hold a key', async () => {
    const { url } = await startFailingServer()
    const client = createClient({ transport: http(`${url}/secret-key`, { retryCount: 0 }) })
    const batch = { chainId: 1, from: me, calls: [pay(1n)] }
    const result = await simulateOnChain(client, batch, { tokens: [], allowances: [], nowMs: 0 })
    expect(result).toMatchObject({
      verdict: 'unavailable',
      note: 'The chain could not run the simulation. HTTP request failed.',
    })
  })
})

async function startFailingServer() {
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request.url)
    response.writeHead(503, { Connection: 'close' }).end()
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}
