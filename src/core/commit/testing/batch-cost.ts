import { randomUUID } from 'node:crypto'
import { createPublicClient, createWalletClient, http } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { transfer } from '#sandbox/apps/kit/proposals.ts'
import { scriptedApp } from '#sandbox/apps/kit/scripted-app.ts'
import { askWallet, stageAfresh } from '#sandbox/apps/kit/staging.ts'
import { usdc } from '#sandbox/chain/assets.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { createBackend } from '../../backend/create-backend.ts'
import { stringifyJson } from '../../base/json.ts'
import { launchTokenHeader } from '../../base/launch-token.ts'
import { sleep } from '../../base/sleep.ts'
import { createChainReader } from '../../evm/chain-reader.ts'
import { CardChecker } from '../../review/card-checker.ts'
import { cardsOf } from '../../thread/cards.ts'
import { Conversation } from '../../thread/conversation.ts'
import { activeTurn, answerOf } from '../../thread/thread.ts'
import { Committer } from '../committer.ts'
import { Journal } from '../journal.ts'

const payee = '0x2222222222222222222222222222222222222222'

/** Answers "3 50" with three requests of fifty USDC transfers each. */
const payouts = scriptedApp({
  name: 'payouts',
  label: 'Payouts',
  summary: '',
  features: [],
  tools: [],
  starters: [],
  async reply(host, prompt) {
    const [requests, steps] = prompt.split(' ').map(Number)
    for (let request = 0; request < requests; request++) {
      const amounts = Array.from({ length: steps }, (_, step) => 1 + request * steps + step)
      const payments = amounts.map((amount) => transfer(usdc, BigInt(amount), payee))
      await stageAfresh(host, host.wallet, payments)
      await askWallet(host, host.wallet, '')
    }
    return 'They are ready.'
  },
})

async function until(check) {
  const deadline = Date.now() + 90_000
  while (!check()) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${check}`)
    await sleep(20)
  }
}

/** A sandbox that counts what a client asks of it and stores. `stop` ends it. */
export async function startCostBench(protocol = 'g2') {
  const { info, stop } = await startSandbox({ protocol, paceMs: 0, own: [payouts] })
  const app = { name: Object.keys(info.apps).find((name) => name.endsWith('payouts')) }

  async function visit(requests, steps) {
    const cost = { backendRequests: 0, rpcCalls: 0, logBytes: 0, journalBytes: 0 }
    const backend = createBackend(protocol, {
      url: info.backendUrl,
      fetch(url, init) {
        cost.backendRequests += 1
        const headers = [...init.headers, [launchTokenHeader, info.launchToken]]
        return fetch(url, { ...init, headers })
      },
    })
    const fetchFn = (url, init) => {
      cost.rpcCalls += [JSON.parse(init.body)].flat().length
      return fetch(url, init)
    }
    const client = createPublicClient({ transport: http(info.chain.rpcUrl, { fetchFn }) })
    const account = privateKeyToAccount(generatePrivateKey())
    const wallet = { address: account.address, chainId: info.chain.id }
    const guest = await backend.signInAsGuest()
    const origin = { backendUrl: backend.url, sessionId: randomUUID(), userId: guest.userId }
    const conversation = new Conversation({
      session: backend.session(origin.sessionId, { token: () => guest.token }, app),
      storage: {
        append(chunks) {
          cost.logBytes += stringifyJson(chunks).length
        },
        saveOutgoing: async () => {},
      },
    })
    const thread = () => conversation.state.thread
    const answers = () => [...thread().turns.values()].filter(answerOf).length
    const answered = (count) => until(() => !activeTurn(thread()) && answers() === count)
    const following = new AbortController()
    await conversation.send({ text: `${requests} ${steps}`, app, wallet })
    void conversation.follow(following.signal)
    await answered(1)
    const leave = () => following.abort()
    return { cost, client, account, wallet, origin, conversation, thread, answered, leave }
  }

  /** The cost of one batch, from the prompt to the App's last word, sent a step at a time. */
  async function commitBatch(steps) {
    const { cost, client, account, wallet, origin, conversation, thread, answered, leave } =
      await visit(1, steps)
    const card = () => cardsOf(thread())[0]
    const checker = new CardChecker({
      conversation,
      client: () => client,
      surroundings: () => ({
        facts: thread().facts.get(`${wallet.chainId}`) ?? {},
        abis: {},
        wallet,
        chainName: () => 'Sandbox',
        unresolved: [],
        nativeSymbol: 'ETH',
        now: Date.now(),
      }),
    })
    const records = new Map()
    const store = {
      get: async (key) => records.get(key),
      put: async (record) => void records.set(record.key, record),
      all: async () => [...records.values()],
    }
    const committer = new Committer({
      journal: new Journal(store, (outcome) =>
        conversation.absorb([{ receivedAt: Date.now(), events: [{ type: 'outcome', outcome }] }]),
      ),
      session: () => conversation.session,
      chain: async () => createChainReader(client),
      clock: { now: Date.now, sleep: () => sleep(20) },
      withLock: (_, work) => work(),
    })
    // What a wallet asks of its own RPC is not the page's cost.
    const signer = createWalletClient({ account, transport: http(info.chain.rpcUrl) })
    try {
      await checker.learnFacts(card())
      await checker.simulate(card())
      const reviewed = card()
      await committer.commit(origin, reviewed.request, {
        wallet: {
          prepare: async () => {},
          send: ({ to, value, data }) => signer.sendTransaction({ to, value, data, chain: null }),
        },
        recheck: (index, notBefore) => checker.recheck(reviewed, index, new Set(), notBefore),
      })
      if (card().state !== 'Confirmed') throw new Error(`The batch ended as ${card().state}.`)
      await answered(2)
      await until(() => card().request.every(({ followUp }) => followUp?.state !== 'due'))
      return { ...cost, journalBytes: stringifyJson([...records.values()]).length }
    } finally {
      leave()
    }
  }

  /** The backend requests made in `ms` while this many cards wait and the thread's stream is open. */
  async function idleRequests(cards, ms) {
    const { cost, thread, leave } = await visit(cards, 1)
    const before = cost.backendRequests
    await sleep(ms)
    leave()
    const ready = cardsOf(thread()).filter(({ state }) => state === 'Ready').length
    if (ready !== cards) throw new Error(`Only ${ready} of ${cards} cards are ready.`)
    return cost.backendRequests - before
  }

  return { commitBatch, idleRequests, stop }
}
