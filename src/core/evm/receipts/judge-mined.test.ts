import {
  concat,
  createClient,
  custom,
  encodeFunctionData,
  maxUint256,
  multicall3Abi,
  parseEther,
  toHex,
} from 'viem'
import { entryPoint06Abi, entryPoint06Address, entryPoint07Address } from 'viem/account-abstraction'
import { afterAll, describe, expect, test } from 'vitest'
import { routerAbi } from '#sandbox/chain/contracts.ts'
import { deploySmartAccounts } from '#sandbox/testing/smart-accounts.ts'
import { createChainReader } from '../chain-reader.ts'
import { approve, callTo, startTestChain, transfer } from '../simulate/testing/test-chain.ts'
import { judgeMined } from './judge-mined.ts'

const payee = '0x0000000000000000000000000000000000002222'
const usd = (amount) => BigInt(amount) * 1_000_000n
const out = (asset, amount) => ({ asset, direction: 'out', amount })
const into = (asset, amount) => ({ asset, direction: 'in', amount })

const chain = await startTestChain()
const kit = await deploySmartAccounts(chain.node.transport.url)
const reader = createChainReader(chain.node)
const { usdc, weth, router } = chain.contracts
afterAll(() => chain.stop())

async function judge(from, calls, hash, { edit = (sent) => sent, through = reader } = {}) {
  return judgeMined({ chainId: 1, from, calls }, edit(await through.mined(hash)), through)
}
const send = async (from, call) => (await chain.mine(from, call)).transactionHash
const swap = (to, { least = 0n, gets = 'Tokens' } = {}) =>
  callTo(router, `swapExactTokensFor${gets}(uint256, uint256, address[], address, uint256)`, [
    usd(100),
    least,
    [usdc, weth],
    to,
    maxUint256,
  ])
const approveAndSwap = (to, options) => [approve(usdc, router, usd(100)), swap(to, options)]

/** A reader whose RPC's answers pass through `alter`. */
function readerWith(alter) {
  const request = async (asked) => alter(asked, await chain.node.request(asked))
  return createChainReader(createClient({ transport: custom({ request }, { retryCount: 0 }) }))
}

describe.for([
  ['userOperation', 'send', 'user-operation'],
  ['delegation', 'send', 'user-operation'],
  ['delegation', 'sendItself', 'delegation'],
  ['metaMask', 'send', 'delegation'],
  ['metaMask', 'sendItself', 'delegation'],
  ['safe', 'send', 'safe'],
])('%s.%s', ([kind, way, via]) => {
  test('a batch is judged by what happened inside', async () => {
    const { address, [way]: run } = await kit[kind]()
    const calls = approveAndSwap(address, { gets: 'ETH' })
    const [, received] = await chain.node.readContract({
      address: router,
      abi: routerAbi,
      functionName: 'getAmountsOut',
      args: [usd(100), [usdc, weth]],
    })
    const hash = await run(calls)
    const { mined, ...verdict } = await judge(address, calls, hash)
    expect(verdict).toEqual({ verdict: 'confirmed', isMatch: true })
    expect(mined).toMatchObject({
      via,
      changes: [out(usdc, usd(100)), into('native', received)],
      grants: [{ token: usdc, spender: router, amount: usd(100) }],
      note: undefined,
    })
    expect(mined.fee > 0n).toBe(via === 'user-operation' || way === 'sendItself')
    if (way === 'send') expect(await reader.relayedSince(address, mined.block - 1)).toEqual([hash])
    expect(await reader.relayedSince(address, mined.block)).toEqual([])

    expect(await judge(address, [transfer(usdc, payee, usd(100))], hash)).toMatchObject({
      verdict: 'mismatched',
      isMatch: false,
    })
    const failing = approveAndSwap(address, { least: maxUint256 })
    expect(await judge(address, failing, await run(failing))).toMatchObject({
      verdict: 'reverted',
      isMatch: true,
      mined: { changes: [], grants: [] },
    })
  })
})

describe('a relayed send', () => {
  test('is told from the other operations in its bundle', async () => {
    const [ours, theirs] = [await kit.userOperation(), await kit.delegation()]
    const [small, large, tooLarge] = [1, 7, 20_000].map((n) => [transfer(usdc, payee, usd(n))])
    const hash = await kit.bundle([
      await theirs.operation([transfer(usdc, ours.address, usd(50))]),
      await ours.operation(small),
      await ours.operation(tooLarge, 1n),
      await ours.operation(large, 2n),
    ])
    expect(await judge(ours.address, large, hash)).toMatchObject({
      verdict: 'confirmed',
      mined: { changes: [out(usdc, usd(7))] },
    })
    expect(await judge(ours.address, tooLarge, hash)).toMatchObject({ verdict: 'reverted' })
    expect(await judge(theirs.address, large, hash)).toMatchObject({
      verdict: 'mismatched',
      isMatch: false,
    })
  })

  test('is read from the older EntryPoints, and not from a look-alike', async () => {
    const account = await kit.delegation()
    const calls = [{ to: payee, value: 5n, data: '0x' }]
    const operation = await account.operation(calls)
    const hash = await kit.bundle([operation])
    const gas = {
      callGasLimit: 0n,
      verificationGasLimit: 0n,
      maxFeePerGas: 0n,
      maxPriorityFeePerGas: 0n,
    }
    const v06 = encodeFunctionData({
      abi: entryPoint06Abi,
      functionName: 'handleOps',
      args: [[{ ...operation, ...gas }], payee],
    })
    const at = (address, data) => ({
      edit: (sent) => ({
        ...sent,
        to: address,
        data: data ?? sent.data,
        logs: sent.logs.map((log) => ({ ...log, address })),
      }),
      through: { ...reader, balancesAround: () => Promise.reject() },
    })
    const paid = { verdict: 'confirmed', mined: { changes: [out('native', 5n)] } }
    expect(await judge(account.address, calls, hash, at(entryPoint06Address, v06))).toMatchObject(
      paid,
    )
    expect(await judge(account.address, calls, hash, at(entryPoint07Address))).toMatchObject(paid)
    expect(await judge(account.address, calls, hash, at(payee))).toMatchObject({
      verdict: 'unproven',
    })
  })

  test('may still land when its bundle reverts', async () => {
    const account = await kit.delegation()
    const calls = [transfer(usdc, payee, usd(1))]
    const operation = await account.operation(calls)
    await kit.bundle([operation])
    expect(await judge(account.address, calls, await kit.bundle([operation]))).toMatchObject({
      verdict: 'unproven',
    })
  })

  test('that a Safe reverts is still in its queue', async () => {
    const { address, send } = await kit.safe()
    const calls = [swap(address)]
    expect(await judge(address, calls, await send(calls, { safeTxGas: 0n }))).toMatchObject({
      verdict: 'reverted',
      detail: expect.stringContaining('can still execute it'),
    })
  })

  test('is found inside a call to the contract of a relayer', async () => {
    const { address, send } = await kit.safe()
    const calls = [{ to: payee, value: 5n, data: '0x' }]
    const edit = (sent) => ({
      ...sent,
      to: payee,
      data: encodeFunctionData({
        abi: multicall3Abi,
        functionName: 'aggregate3',
        args: [[{ target: sent.to, allowFailure: true, callData: sent.data }]],
      }),
    })
    expect(await judge(address, calls, await send(calls), { edit })).toMatchObject({
      verdict: 'confirmed',
    })
  })

  test('that pays its gas in a token says so, and the payment alone confirms nothing', async () => {
    const { address, send } = await kit.metaMask()
    const gas = transfer(usdc, payee, 250_000n)
    const calls = approveAndSwap(address)
    expect(
      await judge(address, calls, await send([...calls, gas], { isLenient: true })),
    ).toMatchObject({
      verdict: 'confirmed',
      detail: expect.stringMatching(/^Your wallet also sent 0.25 USDC to 0x0000.*2222\.$/),
      mined: { fee: 0n, changes: [out(usdc, 100_250_000n), { asset: weth }] },
    })

    const failing = approveAndSwap(address, { least: maxUint256 })
    const hash = await send([...failing, gas], { isLenient: true })
    const unproven = { verdict: 'unproven', mined: { changes: [out(usdc, 250_000n)] } }
    expect(await judge(address, failing, hash)).toMatchObject(unproven)
    const edit = (sent) => ({ ...sent, data: sent.data.replace(/^0x.{8}/, '0x12345678') })
    expect(await judge(address, failing, hash, { edit })).toMatchObject(unproven)
  })

  test('in an unknown form is judged by its effects', async () => {
    const { address, send } = await kit.metaMask()
    const edit = (sent) => ({ ...sent, data: sent.data.replace(/^0x.{8}/, '0x12345678') })
    const calls = approveAndSwap(address)
    const hash = await send(calls)
    expect(await judge(address, calls, hash, { edit })).toMatchObject({
      verdict: 'confirmed',
      mined: { via: 'unknown', fee: undefined },
    })
    expect(await judge(address, [swap(address, { least: 1n })], hash, { edit })).toMatchObject({
      verdict: 'unproven',
      isMatch: false,
    })
  })

  test('to an account whose delegation never took hold did nothing', async () => {
    const from = await chain.newAccount()
    const data = callTo(from, 'execute(address, uint256, bytes)', [payee, 5n, '0x']).data
    const hash = await kit.relay({ to: from, data })
    expect(await judge(from, [{ to: payee, value: 5n, data: '0x' }], hash)).toMatchObject({
      verdict: 'unproven',
      mined: { changes: [] },
    })
  })
})

describe("a wallet's edit", () => {
  test('that only adds an attribution means the same', async () => {
    const from = await chain.newAccount()
    const suffix = concat([toHex('wallet'), '0x0600', `0x${'8021'.repeat(8)}`])
    for (const call of [...approveAndSwap(from), { to: payee, value: 1n, data: '0x' }]) {
      const hash = await send(from, { ...call, data: concat([call.data, suffix]) })
      expect(await judge(from, [call], hash)).toMatchObject({ verdict: 'confirmed' })
    }
  })

  test('is put into words', async () => {
    const from = await chain.newAccount()
    const said = async (reviewed, sent) => {
      const { verdict, detail } = await judge(from, [reviewed], await send(from, sent))
      return `${verdict}: ${detail}`
    }
    const allow = (amount) => approve(usdc, router, amount)
    const pay = (value) => ({ to: payee, value: parseEther(value), data: '0x' })
    expect([
      await said(allow(usd(100)), allow(usd(250))),
      await said(allow(maxUint256), allow(usd(250))),
      await said(pay('1'), pay('2')),
      await said(swap(from), swap(from, { least: 1n })),
      await said(pay('1'), allow(maxUint256)),
    ]).toEqual([
      'mismatched: Your wallet approved 250 USDC in place of 100.',
      'mismatched: Your wallet approved 250 USDC in place of unlimited.',
      'mismatched: Your wallet sent 2 ETH in place of 1 ETH.',
      'mismatched: Your wallet called Uniswap V2 Router, with other data than you reviewed.',
      'mismatched: Your wallet approved unlimited USDC for Uniswap V2 Router, which is not what you reviewed.',
    ])
  })
})

describe('a receipt', () => {
  const run = async (from, call, options) => judge(from, [call], await send(from, call), options)

  test('shows wrapping, unwrapping, a refund and NFTs', async () => {
    const from = await chain.newAccount()
    const changes = async (call) => (await run(from, call)).mined.changes
    expect(await changes(callTo(weth, 'deposit()', [], 9n))).toEqual([
      out('native', 9n),
      into(weth, 9n),
    ])
    expect(await changes(callTo(weth, 'withdraw(uint256)', [4n]))).toEqual([
      out(weth, 4n),
      into('native', 4n),
    ])

    const before = await chain.balanceOf(from, 'native')
    const buy = callTo(
      router,
      'swapETHForExactTokens(uint256, address[], address, uint256)',
      [usd(10), [weth, usdc], from, maxUint256],
      parseEther('1'),
    )
    const { mined } = await run(from, buy)
    const spent = before - (await chain.balanceOf(from, 'native')) - mined.fee
    expect(mined.changes).toEqual([out('native', spent), into(usdc, usd(10))])

    const [art, items] = [await chain.deploy(from, 'Art'), await chain.deploy(from, 'Items')]
    expect(await changes(callTo(art, 'mint(uint256)', [7n]))).toEqual([
      { ...into(art, 1n), tokenId: 7n },
    ])
    expect(
      await changes(
        callTo(items, 'mint(uint256[], uint256[])', [
          [1n, 2n],
          [5n, 6n],
        ]),
      ),
    ).toEqual([
      { ...into(items, 5n), tokenId: 1n },
      { ...into(items, 6n), tokenId: 2n },
    ])
    const { grants } = (
      await run(from, callTo(art, 'setApprovalForAll(address, bool)', [payee, true]))
    ).mined
    expect(grants).toEqual([{ kind: 'operator', token: art, spender: payee }])
  })

  test('does not take the rest of its block, or an unread balance, for its own', async () => {
    const from = await chain.newAccount()
    const call = callTo(weth, 'deposit()', [], 9n)
    const hash = await send(from, call)
    const changes = [out('native', 9n), into(weth, 9n)]
    const busy = {
      ...reader,
      transactionsIn: async () => 2,
      async balancesAround(account, asset, block) {
        const [before, after] = await reader.balancesAround(account, asset, block)
        return [before, asset === 'native' ? after + parseEther('5') : after]
      },
    }
    expect((await judge(from, [call], hash, { through: busy })).mined).toMatchObject({
      changes,
      note: expect.stringContaining('also rose by 5 in this block'),
    })
    const pruned = { ...reader, balancesAround: () => Promise.reject() }
    expect((await judge(from, [call], hash, { through: pruned })).mined).toMatchObject({
      changes,
      note: expect.stringContaining('could not be read'),
    })
  })

  test('has one row for a native coin that is also a token', async () => {
    const from = await chain.newAccount()
    const face = await chain.deploy(from, 'NativeFace')
    const [log] = (await reader.mined(await send(from, transfer(usdc, payee, usd(5))))).logs
    const pay = { to: payee, value: parseEther('5'), data: '0x' }
    const hash = await send(from, pay)
    // anvil has no such coin, so the token's log is put into the receipt of a native payment.
    for (const call of [pay, transfer(face, payee, usd(5))]) {
      const edit = (sent) => ({ ...sent, ...call, logs: [{ ...log, address: face }] })
      const { mined } = await judge(from, [call], hash, { edit })
      expect(mined).toMatchObject({ changes: [out('native', parseEther('5'))], note: undefined })
    }
  })

  test('fails a transfer that answered false, and passes one that answered nothing', async () => {
    const from = await chain.newAccount()
    const [refusing, quiet] = [
      await chain.deploy(from, 'FalseToken'),
      await chain.deploy(from, 'QuietToken'),
    ]
    expect(await run(from, transfer(refusing, payee, 100n))).toMatchObject({
      verdict: 'reverted',
      detail: expect.stringContaining('The transfer moved nothing'),
      mined: { changes: [] },
    })
    for (const token of [refusing, quiet]) {
      expect(await run(from, transfer(token, payee, 30n))).toMatchObject({
        verdict: 'confirmed',
        mined: { changes: [out(token, 30n)] },
      })
    }
    const through = { ...reader, balancesAround: () => Promise.reject() }
    expect(await run(from, transfer(refusing, payee, 100n), { through })).toMatchObject({
      verdict: 'unproven',
    })
  })

  test('does not take what is left of an allowance for a grant', async () => {
    const from = await chain.newAccount()
    const [token, puller] = [
      await chain.deploy(from, 'QuietToken'),
      await chain.deploy(from, 'Quirks'),
    ]
    expect((await run(from, approve(token, puller, 50n))).mined.grants).toHaveLength(1)
    expect(
      (await run(from, callTo(puller, 'pull(address, uint256)', [token, 20n]))).mined.grants,
    ).toEqual([])
  })

  test("includes a rollup's data fee", async () => {
    const from = await chain.newAccount()
    const before = await chain.balanceOf(from, 'native')
    const hash = await send(from, approve(usdc, router, 1n))
    const gas = before - (await chain.balanceOf(from, 'native'))
    const rollup = readerWith(({ method }, answer) =>
      method === 'eth_getTransactionReceipt' ? { ...answer, l1Fee: '0x64' } : answer,
    )
    expect((await rollup.mined(hash)).fee).toBe(gas + 100n)
  })
})
