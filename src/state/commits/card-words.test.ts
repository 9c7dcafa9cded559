import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { recordKey } from '#core/commit/commit-record.ts'
import { appNoticeOf } from '#core/review/app-notice.ts'
import { standingError } from '#core/review/card-failure.ts'
import { notesOf } from '#core/review/card-notes.ts'
import { reviewCard } from '#core/review/review.ts'
import { cardsOf, isLive } from '#core/thread/cards.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createWalletCore, walletError } from '../../../e2e/support/wallet-core.ts'
import { createBrowser, until } from '../testing/browser.ts'

const order = 'Place an order to sell 100 USDC for 0.04 WETH'
const payment = 'Transfer 0.25 ETH to 0x3333333333333333333333333333333333333333'
const protocols = ['g2', 'actions', 'june']
const sandboxes = {}
for (const protocol of protocols) sandboxes[protocol] = await startSandbox({ protocol, paceMs: 0 })
afterAll(() => Promise.all(Object.values(sandboxes).map((sandbox) => sandbox.stop())))

/** A request and its wallet. What is put in `scripts` answers a method in the wallet's place. */
async function asked(protocol, app, prompt, backendUrl = sandboxes[protocol].info.backendUrl) {
  const info = { ...sandboxes[protocol].info, backendUrl }
  const { id, rpcUrl } = info.chain
  const wallet = createWalletCore({ chainId: id, chains: { [id]: rpcUrl } }, async () => {})
  const [address] = await wallet.answer('eth_requestAccounts', [])
  const scripts = {}
  const tab = await createBrowser({ sandbox: info }).open(`?app=${app}`)
  await tab.connectExtension(address, id, async ({ method, params = [] }) => {
    const proceed = () => wallet.answer(method, params)
    return scripts[method] ? scripts[method](proceed, params) : proceed()
  })
  await tab.thread().send(prompt)
  const card = () => cardsOf(tab.state().conversation.state.thread)[0]
  await until(
    () =>
      tab.state().conversation &&
      card()?.state === 'Ready' &&
      card().request.length === card().request[0].count,
  )

  function said() {
    const review = reviewCard(card(), {
      facts: {},
      abis: {},
      now: Date.now(),
      unresolved: [],
      chainName: String,
    })
    const notes = notesOf(card(), review, { prompts: tab.wallet.networkPrompts.getState() })
    return [...notes, appNoticeOf(card()) ?? {}]
      .flatMap(({ title, text, raw }) => [title, text, raw])
      .join(' ')
  }
  const commit = () => tab.commits.commit(tab.thread().origin(), card().request, async () => {})
  /** Keeps a method's prompt open until the returned function is called. */
  function hold(method) {
    const answers = []
    scripts[method] = (proceed) => until(() => answers[0]).then((answer) => answer(proceed))
    return (answer = (proceed) => proceed()) => answers.push(answer)
  }
  return { tab, wallet, scripts, card, said, commit, hold }
}

describe.for(protocols)('on %s', (protocol) => {
  test('an order is Confirmed only once the backend has its signature', async () => {
    const { tab, card, commit } = await asked(protocol, 'orders', order)
    const seen = []
    tab.state().conversation.store.subscribe(() => seen.push(card()))
    await commit()
    expect(card().state).toBe('Confirmed')
    expect(seen.find(({ steps }) => steps[0].progress?.signature).state).toBe('Pending')
  })

  test("another key's signature is not accepted, and is never passed on", async () => {
    const { card, said, commit, scripts } = await asked(protocol, 'orders', order)
    const other = privateKeyToAccount(generatePrivateKey())
    scripts.eth_signTypedData_v4 = (_, [, json]) => other.signTypedData(JSON.parse(json))
    await commit()
    expect(card().state).toBe('Not accepted')
    expect(said()).toContain('signed with a key that is not that of')
    expect(card().steps[0].progress.signature).toBeUndefined()
  })

  test('a send that follows "I rejected it" is one that the App must be told of', async () => {
    const { tab, card, said, commit, scripts } = await asked(protocol, 'default', payment)
    const confirm = vi.fn()
    scripts.eth_sendTransaction = (proceed) => {
      confirm.mockImplementation(proceed)
      throw walletError(-32603, 'The connection was lost.')
    }
    await commit()
    const key = recordKey(tab.thread().origin(), card().request[0].requestId)
    await tab.commits.committer.disown(key)
    await until(() => card().request[0].state === 'rejected')
    expect(said()).not.toContain('in the chat')

    await confirm()
    await until(async () => {
      await tab.commits.committer.resume(key)
      return card().state === 'Confirmed' && card().outcome.notice !== 'due'
    })
    expect(said()).toMatch(/The App has not heard that this was sent Tell it in the chat/)
    expect(said()).not.toContain('App notified')
  })
})

test.for(['g2', 'actions'])(
  'on %s, an order signed after it expired is not accepted',
  async (protocol) => {
    const timers = vi.spyOn(globalThis, 'setTimeout')
    onTestFinished(() => timers.mockRestore())
    const { card, said, commit, hold } = await asked(protocol, 'orders', order)
    const [expire] = timers.mock.calls.find(([, ms]) => ms > 19 * 60_000 && ms <= 20 * 60_000)
    const sign = hold('eth_signTypedData_v4')
    const committed = commit()
    await until(() => card().state === 'In wallet')
    expire()
    await until(() => said().includes('This request has expired'))
    sign()
    await committed
    expect(card().state).toBe('Not accepted')
    expect(said()).toContain('Signed, but not accepted Its request has expired.')
  },
)

test("a backend's own refusal of a signature is given as the reason", async () => {
  const { card, said, commit, scripts } = await asked('g2', 'orders', order)
  scripts.eth_signTypedData_v4 = () => '0x1234'
  await commit()
  expect(card().state).toBe('Not accepted')
  expect(said()).toContain("does not take the signature for the account's")
})

test('a signature whose answer is lost before the sign-in ends is not called refused', async () => {
  const proxy = await startFaultProxy(sandboxes.g2.info.backendUrl)
  onTestFinished(proxy.stop)
  const { card, said, commit } = await asked('g2', 'orders', order, proxy.url)
  const reports = () => proxy.requests.filter(({ path }) => path.endsWith('/manual'))
  proxy.holdStreams()
  proxy.dropAnswer(/POST .*\/manual/, { times: 1 })
  const body = JSON.stringify({ error: { code: 'invalid_token' } })
  proxy.answer(() => reports().length > 0, { status: 401, body })
  await commit()
  await until(() => card().outcome.notice === 'impossible')
  expect([reports().length, card().state, isLive(card())]).toEqual([1, 'Unknown', false])
  expect(said()).toContain('we could not learn whether the backend has the signature')
})

test('a swap that is mined after the price has moved says so', async () => {
  const swap = (amount) => asked('g2', 'swap', `Swap ${amount} USDC for WETH`)
  const [ours, theirs] = [await swap(100), [await swap(10_000), await swap(10_000)]]
  ours.scripts.eth_sendTransaction = async (proceed, [call]) => {
    if (call.data.startsWith('0x095ea7b3')) return proceed()
    for (const trader of theirs) await trader.commit()
    return ours.wallet.answer('eth_sendTransaction', [{ ...call, gas: '0x80000' }])
  }
  await ours.commit()
  expect(ours.card().steps[1].status).toBe('Reverted')
  expect(ours.said()).toMatch(/The price moved .* Ask the App for a new quote\./)
})

test('a locked wallet is told to unlock, until the wallet or the card moves on', async () => {
  const { tab, card, commit, scripts } = await asked('g2', 'default', payment)
  const { config } = tab.wallet
  scripts.eth_accounts = () => []
  const error = await commit().catch((error) => error)
  const failure = { error, card: card(), wallet: config.state.connections }
  const shown = () => standingError(failure, card(), config.state.connections)
  expect(shown().hint).toContain('Unlock it')

  delete scripts.eth_accounts
  const { connector, accounts } = config.state.connections.get(config.state.current)
  connector.emitter.emit('change', { accounts })
  expect(shown()).toBeUndefined()

  await commit()
  expect(card().state).toBe('Confirmed')
  expect(standingError(failure, card(), failure.wallet)).toBeUndefined()
})

test('an add-network prompt shows for as long as it is open', async () => {
  const { said, commit, scripts, hold } = await asked('g2', 'default', payment)
  scripts.eth_chainId = () => '0x1'
  scripts.wallet_switchEthereumChain = () => Promise.reject(walletError(4902, 'Unknown chain.'))
  const answer = hold('wallet_addEthereumChain')
  const committed = commit()
  await until(() => said().includes('Your wallet is asking to add'))
  answer(() => Promise.reject(walletError(4001, 'User rejected the request.')))
  await expect(committed).rejects.toThrow('did not switch')
  expect(said()).not.toContain('asking')
})
