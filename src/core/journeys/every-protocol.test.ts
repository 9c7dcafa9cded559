import { randomUUID } from 'node:crypto'
import { createWalletClient, encodeFunctionData, erc20Abi, http } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, test, vi } from 'vitest'
import { sandboxProtocols } from '#sandbox/protocols.ts'
import { deploySmartAccounts } from '#sandbox/testing/smart-accounts.ts'
import { createBackend } from '../backend/create-backend.ts'
import { PlaygroundError } from '../base/errors.ts'
import { stringifyJson } from '../base/json.ts'
import { sleep } from '../base/sleep.ts'
import { Committer } from '../commit/committer.ts'
import { Journal } from '../commit/journal.ts'
import { createChainReader } from '../evm/chain-reader.ts'
import { gasLimitFor } from '../evm/gas-limit.ts'
import { transfer } from '../evm/simulate/testing/test-chain.ts'
import { cardsOf } from '../thread/cards.ts'
import { netChanges } from '../thread/chain-simulation.ts'
import { Conversation } from '../thread/conversation.ts'
import { activeTurn } from '../thread/thread.ts'
import { startBench } from './testing/bench.ts'

const swap = 'Swap 100 USDC for WETH'
const needsToken = ['late-june', 'early-thread', 'thread']
const lacksArguments = ['april', 'june', 'late-june', 'early-thread']
const until = (check) => vi.waitUntil(check, { timeout: 20_000, interval: 20 })

/** A user with a wallet of their own, in a new thread of one App. */
function visit({ backend, guest, info, chain }, name, { onTestFinished }, smartAccount?) {
  const app = { name: Object.keys(info.apps).find((each) => each.endsWith(name)) }
  const account = smartAccount?.owner ?? privateKeyToAccount(generatePrivateKey())
  const client = createWalletClient({ account, transport: http(info.chain.rpcUrl) })
  const origin = { backendUrl: backend.url, sessionId: randomUUID(), userId: guest.userId }
  const open = () =>
    new Conversation({
      session: backend.session(origin.sessionId, { token: () => guest.token }, app),
    })
  let conversation = open()
  let following = new AbortController()
  onTestFinished(() => following.abort())

  const records = new Map()
  const store = {
    get: async (key) => records.get(key),
    put: async (record) => void records.set(record.key, record),
    all: async () => [...records.values()],
  }
  const committer = new Committer({
    journal: new Journal(store, (outcome) =>
      conversation.append({ events: [{ type: 'outcome', outcome }] }),
    ),
    session: () => conversation.session,
    chain: async () => createChainReader(chain.client),
    // The id of a bundle here is its hash.
    bundleStatus: async (id) =>
      id === 'dropped' ? { state: id } : { state: 'mined', hashes: [id] },
    clock: { now: Date.now, sleep: () => sleep(20) },
    withLock: (_, work) => work(),
  })
  const thread = () => conversation.state.thread
  const entries = () => [...thread().turns.values()].flatMap((turn) => turn.entries)
  const hashes = []

  return {
    ...{ account, thread, entries, hashes },
    conversation: () => conversation,
    cards: () => cardsOf(thread()),
    heard: (words) => until(() => stringifyJson(entries()).includes(words)),
    ready: () =>
      until(() =>
        cardsOf(thread()).find(
          (card) => card.state === 'Ready' && card.request.length === card.request[0].count,
        ),
      ),
    async say(text) {
      await conversation.send({
        text,
        app,
        wallet: { address: (smartAccount ?? account).address, chainId: info.chain.id },
      })
      void conversation.follow(following.signal)
    },
    /** Reads the thread afresh from the backend. */
    reopen() {
      following.abort()
      following = new AbortController()
      conversation = open()
      void conversation.follow(following.signal)
    },
    reject: (card) => committer.reject(origin, card.request),
    commit(card, { approves = Infinity, ...overrides } = {}) {
      const wallet = {
        prepare: async () => {},
        async send({ to, value, data }) {
          if (hashes.length === approves) throw new PlaygroundError('wallet-declined', 'No.', {})
          const gas = await gasLimitFor(client, account.address, { to, value, data })
          hashes.push(await client.sendTransaction({ to, value, data, gas, chain: null }))
          return hashes.at(-1)
        },
        sign: ({ json }) => account.signTypedData(JSON.parse(json)),
        ...overrides,
      }
      return committer.commit(origin, card.request, { wallet, recheck: async () => {} })
    },
  }
}

describe.for(sandboxProtocols)('on %s', (protocol) => {
  let bench: Awaited<ReturnType<typeof startBench>>
  beforeAll(async () => {
    bench = await startBench(protocol)
  })
  afterAll(() => bench.stop())

  test.concurrent('a swap is traced, read again, simulated and committed', async (context) => {
    const { expect } = context
    const listed = await createBackend(bench.backend.protocol, { url: bench.backend.url }).listApps(
      bench.guest.token,
    )
    expect(listed.map(({ name }) => name)).toContainEqual(
      expect.stringMatching(/^swap$|^aomi.main$/),
    )
    expect(bench.backend.abilities.reportNeedsToken).toBe(needsToken.includes(protocol))
    const user = visit(bench, 'swap', context)
    await user.say(swap)
    await user.ready()
    user.reopen()
    const card = await user.ready()
    expect(
      stringifyJson(user.entries().map(({ text }) => text)).match(/I'll check your balance/g),
    ).toHaveLength(1)
    const hasArguments = user.entries().some(({ args }) => args?.includes('USDC'))
    expect(hasArguments).toBe(!lacksArguments.includes(protocol))

    expect(await user.conversation().session.simulate(card.batch)).toMatchObject({
      verdict: 'passed',
    })
    await user.commit(card)
    await user.heard('It is confirmed on the chain.')
    expect(user.cards()).toMatchObject([{ state: 'Confirmed', outcome: { notice: 'sent' } }])
    expect(user.hashes).toHaveLength(2)
  })

  test.concurrent('a turn that is found running can be stopped', async (context) => {
    const user = visit(bench, 'faults', context)
    await user.say('Take a slow turn of 120 s')
    await user.heard('be silent')
    user.reopen()
    const { id } = await until(() => activeTurn(user.thread()))
    await user.conversation().stop()
    await until(() => !activeTurn(user.thread()))
    context.expect(user.thread().turns.get(id).state).toBe('interrupted')
  })

  test.concurrent('the App learns of a rejection, and of half a batch', async (context) => {
    const user = visit(bench, 'swap', context)
    await user.say(swap)
    await user.reject(await user.ready())
    await user.heard('You rejected the request')
    await until(() => !activeTurn(user.thread()))
    await user.say(swap)
    await user.commit(await user.ready(), { approves: 1 })
    await user.heard('Only 1 of 2 steps landed.')
    context.expect(user.cards().map(({ state }) => state)).toEqual(['Rejected', 'Partly landed'])
    context.expect(user.hashes).toHaveLength(1)
  })

  test.concurrent('the App gets a signature', async (context) => {
    const user = visit(bench, 'orders', context)
    await user.say('Place an order to sell 100 USDC for 0.04 WETH')
    await user.commit(await user.ready())
    await user.heard(user.account.address)
    await user.heard('recovers to')
    context.expect(user.cards()).toMatchObject([{ state: 'Confirmed' }])
  })
})

describe.for(['g2', 'actions', 'june'])('smart accounts on %s', (protocol) => {
  let bench: Awaited<ReturnType<typeof startBench>>
  let accounts: Awaited<ReturnType<typeof deploySmartAccounts>>
  beforeAll(async () => {
    bench = await startBench(protocol)
    accounts = await deploySmartAccounts(bench.info.chain.rpcUrl)
  })
  afterAll(() => bench.stop())

  const bundling = (send) => ({ bundles: { areSupported: async () => true, send } })
  const takesNone = () => Promise.reject(new PlaygroundError('unsupported', 'No.', {}))

  async function swapWith(context, wallet, account?) {
    const user = visit(bench, 'swap', context, account)
    await user.say(swap)
    await user.commit(await user.ready(), wallet)
    const progress = user.cards()[0].outcome.steps.map((step) => step.progress)
    return { ...user, progress }
  }

  test('a bundle is one prompt, and one hash for every step', async (context) => {
    const account = await accounts.userOperation()
    const send = vi.fn(account.send)
    const user = await swapWith(context, bundling(send), account)
    const sent = { state: 'confirmed', told: 'sent', hash: await send.mock.results[0].value }
    context.expect(user.progress).toMatchObject([sent, sent])
    context.expect(send).toHaveBeenCalledOnce()
    await user.heard('It is confirmed on the chain.')
  })

  test("a Safe's steps go on, though its wallet gives no hash", async (context) => {
    const safe = await accounts.safe()
    const user = await swapWith(
      context,
      { send: async (call) => void (await safe.send([call])) },
      safe,
    )
    const sent = { state: 'confirmed', told: 'sent', mined: { via: 'safe' } }
    context.expect(user.progress).toMatchObject([sent, sent])
    await user.heard('It is confirmed on the chain.')
  })

  test('a bundle that fails inside is reported with its hash', async (context) => {
    const account = await accounts.userOperation()
    const send = async (calls) => {
      const [{ to }] = calls
      const data = encodeFunctionData({
        abi: erc20Abi,
        functionName: 'transfer',
        args: [to, 9_950_000_000n],
      })
      await account.send([{ to, value: 0n, data }])
      return account.send(calls)
    }
    const user = await swapWith(context, bundling(send), account)
    const reverted = { state: 'reverted', told: protocol === 'june' ? 'failed' : 'sent' }
    context.expect(user.progress).toMatchObject([reverted, reverted])
    await user.heard('did not go through')
  })

  test('a wallet that takes no bundle after all sends one by one', async (context) => {
    const user = await swapWith(context, { ...bundling(takesNone), approves: 1 })
    context.expect(user.progress.map(({ state }) => state)).toEqual(['confirmed', 'rejected'])
    await user.heard('Only 1 of 2 steps landed.')
  })

  test('the App hears of a bundle that the wallet gave up', async (context) => {
    const user = await swapWith(
      context,
      bundling(async () => 'dropped'),
    )
    context.expect(user.cards()).toMatchObject([{ state: 'Failed', outcome: { notice: 'sent' } }])
    await user.heard('did not go through')
  })
})

describe('a relayed swap, sent step by step', () => {
  let bench: Awaited<ReturnType<typeof startBench>>
  let accounts: Awaited<ReturnType<typeof deploySmartAccounts>>
  beforeAll(async () => {
    bench = await startBench('g2')
    accounts = await deploySmartAccounts(bench.info.chain.rpcUrl)
  })
  afterAll(() => bench.stop())

  describe.for(['userOperation', 'delegation', 'metaMask', 'safe'])('by %s', (kind) => {
    test('is Confirmed with what arrived, unless it fails inside', async (context) => {
      const { expect } = context
      const { usdc, weth } = bench.contracts
      const account = await accounts[kind]()
      const user = visit(bench, 'swap', context, account)
      const balanceOf = (address) =>
        accounts.node.readContract({
          address,
          abi: erc20Abi,
          functionName: 'balanceOf',
          args: [account.address],
        })
      const moved = ({ steps }) => netChanges(steps.map(({ progress }) => progress.mined))

      await user.say(swap)
      await user.commit(await user.ready(), { send: (call) => account.send([call]) })
      await user.heard('It is confirmed on the chain.')
      expect(user.cards()).toMatchObject([{ state: 'Confirmed', outcome: { notice: 'sent' } }])
      expect(moved(user.cards()[0])).toEqual([
        { asset: usdc, direction: 'out', amount: 100_000_000n },
        { asset: weth, direction: 'in', amount: await balanceOf(weth) },
      ])

      // The tokens leave while the swap's prompt is open.
      async function send(call) {
        if (call.to !== usdc) await account.send([transfer(usdc, weth, await balanceOf(usdc))])
        return account.send([call])
      }
      await until(() => !activeTurn(user.thread()))
      await user.say(swap)
      await user.commit(await user.ready(), { send })
      await user.heard('Only 1 of 2 steps landed.')
      const failed = user.cards()[1]
      expect(failed.state).toBe('Partly landed')
      expect(failed.steps[1]).toMatchObject({ status: 'Reverted', progress: { told: 'sent' } })
      expect(moved(failed)).toEqual([])
    })
  })
})
