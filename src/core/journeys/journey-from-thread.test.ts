import fc from 'fast-check'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { transfer } from '#sandbox/apps/kit/proposals.ts'
import { scriptedApp } from '#sandbox/apps/kit/scripted-app.ts'
import { askWallet, stageAfresh } from '#sandbox/apps/kit/staging.ts'
import { eth } from '#sandbox/chain/assets.ts'
import { cardsOf, isOpen } from '../thread/cards.ts'
import { Conversation } from '../thread/conversation.ts'
import { activeTurn } from '../thread/thread.ts'
import { ThreadLog } from '../thread/thread-log.ts'
import { awaitEnding, awaitFollowUp } from './await-app.ts'
import { journeyFromThread } from './journey-from-thread.ts'
import { JourneyWallet } from './journey-wallet.ts'
import { journeyOf, startBench, unpassed } from './testing/bench.ts'

const payee = '0x2222222222222222222222222222222222222222'
const accept = (nth = 0) => ({ nth, accepts: true })
const reject = (nth = 0) => ({ nth, accepts: false })
const connect = { connects: true }

/** Saves a chat on the user's own chain. A move is a prompt, an answer to an open request, or `connect`. */
async function chat({ backend, guest, chain }, app, moves) {
  const account = privateKeyToAccount(generatePrivateKey())
  const own = { address: account.address, chainId: 31337 }
  let wallet = moves.includes(connect) ? undefined : own
  const sessionId = crypto.randomUUID()
  const session = backend.session(sessionId, { token: () => guest.token }, { name: app })
  const conversation = new Conversation({ session })
  const leaving = new AbortController()
  const limits = { signal: leaving.signal, seconds: 20, wakeMs: 10_000 }
  const origin = { backendUrl: backend.url, protocol: backend.protocol, sessionId }
  const user = new JourneyWallet(conversation, origin, chain, leaving.signal)

  async function sign(card) {
    const { json, bytes } = card.steps[0].payload
    const signature = await (json
      ? account.signTypedData(JSON.parse(json))
      : account.signMessage({ message: { raw: bytes } }))
    await user.pretend(card, { signature })
  }

  try {
    for (const move of moves) {
      const before = conversation.state.thread
      if (move === connect) wallet = own
      else if (typeof move === 'string') {
        // Where the turn waits for the wallet, the page takes no message.
        if (activeTurn(before)) continue
        await conversation.send({ text: move, app: { name: app }, wallet })
        if (before.turns.size === 0) void conversation.follow(leaving.signal)
        await awaitEnding(conversation, before.turns.size, limits)
      } else {
        const open = cardsOf(before).filter((card) => isOpen(card) && card.request.length > 0)
        const card = open[move.nth % open.length]
        if (!card) continue
        if (!move.accepts) await user.reject(card)
        else await (card.batch ? user.commit(card) : sign(card))
        await awaitFollowUp(conversation, before, limits)
      }
    }
    const { state, history } = conversation
    return journeyFromThread(state.thread, { title: 'A chat', app, wallet, history })
  } finally {
    leaving.abort()
  }
}

/** Pays a bill, and asks for a tip once that has landed. */
function diner(name, tip) {
  const bill = 10n ** 17n
  async function pay(host, amount) {
    if (!host.wallet) return 'Connect a wallet.'
    await stageAfresh(host, host.wallet, [transfer(eth, amount, payee)])
    return askWallet(host, host.wallet, 'Here it is.')
  }
  const about = { name, label: name, summary: '', features: [], starters: [] }
  return {
    ...scriptedApp({ ...about, reply: (host) => pay(host, bill) }),
    followUp: async (host, { steps: [{ outcome, call }] }) =>
      outcome === 'confirmed' && call.value === bill ? pay(host, tip) : 'Goodbye.',
  }
}

/** Asks for what its prompt spells out, so another prompt stands for a changed App. */
const puppet = scriptedApp({
  ...{ name: 'puppet', label: 'puppet', summary: '', features: [], starters: [] },
  async reply(host, text) {
    const { pays, signs } = JSON.parse(text)
    if (signs)
      await host.requestSignature({ signer: host.wallet, description: 'Sign', message: signs })
    else {
      const transfers = pays.map(([to, amount]) => transfer(eth, BigInt(amount), to))
      await stageAfresh(host, host.wallet, transfers)
      await askWallet(host, host.wallet, '')
    }
    return 'Here it is.'
  },
})
const paying = (...amounts) => ({
  pays: amounts.map((amount, at) => [`0x${`${at + 2}`.repeat(40)}`, amount]),
})
const saying = (text) => ({ signs: { kind: 'personal', text } })
const listing = (...payees) => ({
  signs: {
    kind: 'typed-data',
    typedData: {
      domain: { name: 'List', chainId: 31337 },
      types: { List: [{ name: 'payees', type: 'address[]' }] },
      primaryType: 'List',
      message: { payees },
    },
  },
})

const prompts = {
  diner: ['Pay the bill'],
  default: [
    'What are my balances?',
    `Transfer 0.25 ETH to ${payee}`,
    `Transfer 50 USDC to ${payee}`,
  ],
  swap: ['Quote 10 USDC for WETH', 'Swap 10 USDC for WETH', 'Swap 0.5 ETH for USDC'],
  vaults: ['Deposit 5 USDC', 'Deposit 7 USDC into the Steady Vault', 'go ahead', 'cancel'],
  treasury: ['Does the balance cover payroll?', `Transfer 100 USDC to ${payee}`],
  invoices: ['List the invoices', 'Pay invoice INV-1042', 'Pay invoice INV-1043 for 900 USDC'],
  orders: [
    'Sell 100 USDC for 0.04 WETH',
    'Permit the router to spend 100 USDC',
    'Prove that I own this wallet',
  ],
}

const anyChat = fc.constantFrom(...Object.keys(prompts)).chain((app) => {
  const prompt = fc.constantFrom(...prompts[app])
  const answer = fc.record({ nth: fc.nat(2), accepts: fc.boolean() })
  const move = fc.oneof(prompt, prompt, answer, answer, fc.constant(connect))
  return fc.tuple(fc.constant(app), prompt, fc.array(move, { minLength: 2, maxLength: 7 }))
})

describe.each(['g2', 'actions', 'june'])('a chat saved on %s', (protocol) => {
  let bench: Awaited<ReturnType<typeof startBench>>
  beforeAll(async () => {
    bench = await startBench(protocol, {
      own: [diner('diner', 10n ** 15n), diner('lavish', 10n ** 16n), puppet],
    })
  })
  afterAll(() => bench.stop())
  const run = (file) => bench.run(file, { allowMadeUpCallbacks: true })

  async function expectToPass({ text }) {
    const result = await run(text)
    expect([...unpassed(result), result.error ?? []].flat(), text).toEqual([])
    expect(result.verdict).toBe('passed')
    return result
  }

  const numRuns = Number(process.env.SAVED_CHATS ?? 3)
  test('passes, whatever the user did', { timeout: numRuns * 10_000 }, () =>
    fc.assert(
      fc.asyncProperty(anyChat, async ([app, first, moves]) => {
        await expectToPass(await chat(bench, app, [first, ...moves]))
      }),
      { seed: protocol.length, numRuns, endOnFailure: true },
    ),
  )

  test('signs one request and rejects another, and the App goes on from the signature', async () => {
    const [order, permit] = prompts.orders
    const saved = await chat(bench, 'orders', [permit, connect, order, accept(), permit, reject()])
    expect(saved.caveats).toEqual([expect.stringContaining('makes up each signature')])
    expect(saved.text).toContain('submit_order')
    const { calls } = await expectToPass(saved)
    expect(calls.map(({ result }) => result).join()).toContain('"by":"run"')
  })

  test('answers a follow-up request, and fails once that is ten times larger', async () => {
    const saved = await chat(bench, 'diner', ['Pay the bill', accept(), accept()])
    expect(journeyOf(saved.text).turns[0].x_callbacks).toHaveLength(2)
    await expectToPass(saved)
    expect(unpassed(await run({ ...JSON.parse(saved.text), x_app: 'lavish' }))).toEqual([
      expect.stringMatching(/^failed: .*value is 10000000000000000$/),
    ])
  })

  if (protocol !== 'g2') return

  test('answers a later request first, after the price has moved', async () => {
    const [, sell, buy] = prompts.swap
    const saved = await chat(bench, 'swap', [sell, buy, accept(1), sell, reject()])
    const numbers = journeyOf(saved.text).turns.map((turn) => turn.x_callbacks?.[0].x_request)
    expect(numbers).toEqual([undefined, 2, 1])
    await expectToPass(saved)
  })

  test.concurrent.each([
    ['two payees swap their amounts', paying(1, 2), paying(2, 1)],
    ['a line goes on', saying('Nonce: 1\nPay 5'), saying('Nonce: 2\nPay 50')],
    ['a line is added', saying('Hello'), saying('Hello\nTake all')],
    ['words beside a nonce change', saying('Pay 5, nonce 1'), saying('Pay 6, nonce 1')],
    ['a signed list grows', listing(payee), listing(payee, payee)],
  ])('fails when %s', async (_, honest, changed) => {
    const saved = await chat(bench, 'puppet', [JSON.stringify(honest), reject()])
    await expectToPass(saved)
    const file = JSON.parse(saved.text)
    file.turns[0].prompt = JSON.stringify(changed)
    expect(unpassed(await run(file))[0]).toMatch(/^failed: Asks the wallet/)
  })

  // A scripted App sends what the prompt says, so another prompt stands for a changed App.
  test.concurrent.each([
    ['default', prompts.default[1], '0.25', '2.5'],
    ['default', prompts.default[2], '0x2222', '0x3333'],
    ['swap', prompts.swap[2], '0.5', '5'],
    ['vaults', prompts.vaults[0], '5', '50'],
    ['orders', prompts.orders[0], '0.04', '0.004'],
  ])('fails when %s sends something else for: %s', async (app, prompt, from, to) => {
    const file = JSON.parse((await chat(bench, app, [prompt])).text)
    file.turns[0].prompt = prompt.replace(from, to)
    const result = await run(file)
    expect(result.verdict).toBe('failed')
    expect(unpassed(result)[0]).toMatch(/^failed: (Asks the wallet|A pending transaction fits)/)
  })
})

test('a turn that was cut off is left out and named, and the earlier ones are saved', () => {
  const log = new ThreadLog()
  const turn = (turnId, state) => [
    { type: 'message', turnId, key: turnId, sender: 'user', text: turnId },
    { type: 'turn', turnId, state },
  ]
  log.apply([{ receivedAt: 0, events: [...turn('One', 'complete'), ...turn('Two', 'running')] }])
  const { text, caveats } = journeyFromThread(log.thread, {
    title: '',
    app: 'a',
    history: log.history,
  })
  expect(journeyOf(text).turns).toEqual([{ prompt: 'One' }])
  expect(caveats).toEqual(['“Two” was cut off, so it is left out.'])
})
