import {
  createWalletClient,
  hashMessage,
  http,
  serializeErc6492Signature,
  verifyMessage,
} from 'viem'
import { describe, expect, test, vi } from 'vitest'
import { contractAvailable, contractErrors } from '#sandbox/testing/contract.ts'
import { deploySmartAccounts } from '#sandbox/testing/smart-accounts.ts'
import { sandboxForFile } from '#sandbox/testing/visitor.ts'
import { cardsOf } from '../../thread/cards.ts'
import { Conversation } from '../../thread/conversation.ts'
import { orderTurns } from '../../thread/order-turns.ts'
import { activeTurn, promptOf } from '../../thread/thread.ts'
import { connect, inPage, json, pageOrigin, until } from '../testing/client.ts'
import { payee } from '../testing/wire.ts'

const sandbox = sandboxForFile({ listsUnreadyApps: true })
const starts = /^POST \/v1\/agent\/chat$/
const streams = /\/stream/
const polls = /wait=/
const transfer = `Transfer 0.25 ETH to ${payee}`
const texts = (client) => client.entries().flatMap((entry) => entry.text ?? [])
const outcome = (steps, declined = false) => ({ steps, declined })

describe('signing in', () => {
  test.each([
    ['Node', {}, '/api/auth/sign-in/anonymous'],
    ['a page', inPage, '/api/auth/widget/guest'],
  ])(
    'a guest in %s can chat, and signs in by the later route if its own is gone',
    async (_, options, path) => {
      const client = await connect(sandbox, options)
      expect(client.proxy.requests[0].path).toBe(path)
      expect((await client.ask('What are my balances?')).text).toContain('USDC')
      client.proxy.answer(new RegExp(path), { status: 404 })
      expect((await client.backend.signInAsGuest()).userId).not.toBe(client.identity.userId)
      expect(client.sent(/\/api\/auth\/guest/)).toHaveLength(1)
    },
  )

  test.each([true, false])('a Safe signs in on its own chain, deployed: %s', async (isDeployed) => {
    const { backend, wallet } = await connect(sandbox, inPage)
    const kit = await deploySmartAccounts(sandbox.info.chain.rpcUrl)
    const { address, sign, creation } = await kit.safe({ isDeployed })
    async function signMessage(message) {
      const signature = await sign({ hash: hashMessage(message) })
      const { factory, factoryData: data } = creation
      return isDeployed
        ? signature
        : serializeErc6492Signature({ address: factory, data, signature })
    }
    const signIn = (fields) => backend.signInWithWallet({ ...wallet, signMessage, ...fields })
    expect(await signIn({ address })).toMatchObject({ address })
    for (const wrong of [{ address, chainId: 8453 }, { address: (await kit.safe()).address }]) {
      await expect(signIn(wrong)).rejects.toMatchObject({
        hint: expect.stringContaining('smart account'),
      })
    }
  })

  test('a wallet gets the same account each time, under its checksummed address', async () => {
    const { backend, wallet, account, sent } = await connect(sandbox, inPage)
    const signMessage = (message) => account.signMessage({ message })
    const first = await backend.signInWithWallet({ ...wallet, signMessage })
    const address = wallet.address.toLowerCase()
    const second = await backend.signInWithWallet({ ...wallet, address, signMessage })
    expect(second).toMatchObject({ userId: first.userId, address: wallet.address })
    expect((second.expiresAt - Date.now()) / 60_000).toBeCloseTo(30, 0)
    const proof = JSON.parse(sent(/verify/)[1].body)
    expect(proof.message.split('\n')[1]).toBe(wallet.address)
    expect(await verifyMessage({ ...proof, address })).toBe(true)
  })

  test.each([
    [{ domain: 'bank.invalid' }, 'refused'],
    [{ uri: 'https://bank.invalid' }, 'refused'],
    [{ nonce: 'abcdefgh\nResources:' }, 'malformed'],
  ])('a challenge with %j never reaches the wallet', async (change, code) => {
    const { backend, wallet, proxy } = await connect(sandbox, inPage)
    const now = new Date().toISOString()
    const challenge = {
      nonce: 'abcdefgh',
      domain: 'localhost:5173',
      uri: pageOrigin,
      issued_at: now,
      expiration_time: now,
    }
    proxy.answer(/nonce/, json({ ...challenge, ...change }))
    const signMessage = vi.fn()
    await expect(backend.signInWithWallet({ ...wallet, signMessage })).rejects.toMatchObject({
      code,
    })
    expect(signMessage).not.toHaveBeenCalled()
  })

  test('a 401 for a request with no token does not say that a sign-in has ended', async () => {
    const { backend, wallet, proxy } = await connect(sandbox, inPage)
    proxy.answer(/verify/, json({ error: 'wallet_login_not_allowed' }, 401))
    await expect(
      backend.signInWithWallet({ ...wallet, signMessage: async () => '0x00' }),
    ).rejects.toThrow('This wallet may not sign in')
    proxy.answer(/./, json({ error: 'unauthenticated' }, 401))
    for (const ask of [backend.signInAsGuest, backend.listApps, backend.listModels])
      await expect(ask()).rejects.toThrow('wants a login for something that Aomi leaves open')
  })

  test('a refused token is given up, but not for a missing App key', async () => {
    const { backend, identity, input } = await connect(sandbox)
    const onRefused = vi.fn()
    const send = (token) =>
      new Conversation({ session: backend.session('s', { token: () => token, onRefused }) }).send(
        input('Hi', 'invoices'),
      )
    await expect(send(identity.token)).rejects.toMatchObject({ code: 'key-required' })
    await expect(send('stale')).rejects.toMatchObject({ code: 'signed-out' })
    expect(onRefused.mock.calls).toEqual([['stale']])
  })

  test('a key that cannot be a header is refused without being quoted', async () => {
    const client = await connect(sandbox, { appKey: () => 'secret\nkey' })
    const error = await client.send('Hi').catch((error) => error)
    expect(error).toMatchObject({ code: 'bad-input', detail: undefined })
    expect(client.conversation.state.outgoing).toBeUndefined()
  })
})

test('the catalogs merge, and either one is enough', async () => {
  const { backend, proxy } = await connect(sandbox)
  const apps = await backend.listApps()
  const named = (name) => apps.filter((app) => app.name === name)
  expect(named('swap')).toMatchObject([{ status: 'ready', chainIds: [31337] }])
  expect(named('invoices')).toMatchObject([{ isPrivate: true }])
  expect(named('inactive-example')).toMatchObject([{ status: 'inactive' }])
  expect(named('loading-example')).toMatchObject([{ status: 'loading' }])
  expect(await backend.listModels()).toHaveLength(2)
  proxy.answerHtml(/thread\/apps/, { status: 200 })
  expect((await backend.listApps()).map(({ name }) => name)).toContain('swap')
  proxy.answerHtml(/public/)
  await expect(backend.listApps()).rejects.toMatchObject({ code: 'not-an-api' })
})

describe('following a thread', () => {
  const notes = ['This note comes before the fault.', 'This note comes after the fault.']
  test.each([
    ['Drop the stream', [true], []],
    ['Force a resync', [false], []],
    ['Expire the cursor', [true, false], []],
    ['Garble a stream frame', [true], [true]],
    ['Emit an unknown event', [], [false]],
    ['Emit a malformed event', [], [true]],
  ])('"%s" loses and repeats nothing', async (prompt, resumesAtCursor, malformed) => {
    const client = await connect(sandbox)
    await client.ask(prompt, 'faults')
    await until(() => client.sent(streams).length > resumesAtCursor.length)
    await until(() => texts(client).at(-1).includes('exactly once'))
    expect(texts(client).slice(0, -1)).toEqual([prompt, ...notes])
    const reconnections = client.sent(streams).slice(1)
    expect(reconnections.map(({ path }) => path.includes('cursor='))).toEqual(resumesAtCursor)
    const raw = client.entries().filter(({ type }) => type === 'raw')
    expect(raw.map((entry) => entry.malformed)).toEqual(malformed)
  })

  test.each([404, 501, 200])(
    'a stream route that answers %i with HTML gives way to long-polls',
    async (status) => {
      const client = await connect(sandbox)
      client.proxy.answerHtml(streams, { status })
      await client.ask('Take a slow turn of 0 s', 'faults')
      await until(() => client.links.includes('polling'))
      await client.send('Fail a tool call', 'faults')
      await client.answered(2)
      expect(client.entries().find(({ type }) => type === 'tool')).toMatchObject({
        status: 'failed',
        error: 'The price feed timed out.',
      })
      expect(client.sent(streams)).toHaveLength(1)
    },
  )

  test('a quiet stream is trusted, and one that is held back is not', async () => {
    const client = await connect(sandbox, { silenceMs: 200 })
    // The first turn is read apart, so that a slow step in it is not taken for a held stream.
    const firstRead = new AbortController()
    await client.send('What are my balances?')
    void client.conversation.follow(firstRead.signal)
    await client.answered()
    firstRead.abort()
    client.links.length = 0
    const pollsBefore = client.sent(polls).length
    void client.follow()
    await until(() => client.sent(polls).length > pollsBefore + 1)
    expect(client.conversation.state.link.state).toBe('live')
    client.proxy.holdStreams()
    await client.send(transfer)
    await client.answered(2)
    await until(() => client.links.includes('polling') && client.proxy.openStreams() === 0)
    expect(client.turns().map((turn) => promptOf(turn).text)).toEqual([
      'What are my balances?',
      transfer,
    ])
  })

  test('a backend that dies behind an open stream is noticed, and so is its return', async () => {
    const client = await connect(sandbox, { silenceMs: 200 })
    await client.ask('What are my balances?')
    const revive = client.proxy.dropRequest(/./)
    await until(() => client.conversation.state.link.error?.code === 'unreachable')
    revive()
    await until(() => ['live', 'polling'].includes(client.conversation.state.link.state))
  })

  test('a backend that refuses each of its own cursors is not asked in a tight loop', async () => {
    const client = await connect(sandbox)
    const page = { session_id: client.sessionId, cursor: 'c', events: [], has_more: true }
    client.proxy.answer(streams, { status: 404 })
    client.proxy.answer(/cursor=/, json({ error: 'cursor_expired' }, 410))
    client.proxy.answer(polls, json(page))
    const startedAt = Date.now()
    void client.follow()
    await until(() => client.sent(/cursor=/).length >= 3)
    expect(Date.now() - startedAt).toBeGreaterThan(700)
  })

  test('a thread that the backend does not have ends the link', async () => {
    const client = await connect(sandbox)
    await client.follow()
    expect(client.conversation.state.link).toMatchObject({
      state: 'ended',
      error: { code: 'thread-gone' },
    })
  })

  test('a long history is read page by page', async () => {
    const client = await connect(sandbox)
    await client.ask('What are my balances?')
    for (let count = 2; client.entries().length + 2 * count < 60; count++) {
      await client.send('What are my balances?')
      await client.answered(count)
    }
    client.proxy.answer(streams, { status: 404 })
    const reader = new Conversation({ session: client.session })
    void client.follow(reader)
    const read = () => [...reader.state.thread.turns.values()].flatMap((turn) => turn.entries)
    await until(() => read().length === client.entries().length)
    expect(read()).toEqual(client.entries())
    expect(client.sent(/cursor=.*wait=0/).length).toBeGreaterThan(0)
  })

  test('every digit of a bare integer reaches the trace', async () => {
    const client = await connect(sandbox)
    await client.ask('Return a huge integer', 'faults')
    const exact = `{"amount":${2n ** 256n - 1n}}`
    expect(client.entries().find(({ type }) => type === 'tool')).toMatchObject({
      args: exact,
      result: exact,
    })
  })
})

describe('sending', () => {
  test('a lost answer is asked for again with the same key and body', async () => {
    const client = await connect(sandbox)
    client.proxy.dropAnswer(starts, { times: 1 })
    await client.ask('What are my balances?')
    const [first, second] = client.sent(starts)
    expect(second.body).toBe(first.body)
    expect(second.headers['idempotency-key']).toBe(first.headers['idempotency-key'])
    expect(client.turns()).toHaveLength(1)
    expect(client.conversation.state.outgoing).toBeUndefined()
  })

  test('a long Retry-After ends the tries, and a later send is still the same request', async () => {
    const client = await connect(sandbox)
    client.proxy.answer(starts, json({}, 503, { 'Retry-After': '60' }), { times: 1 })
    await expect(client.send('Hi')).rejects.toMatchObject({ code: 'server' })
    await client.conversation.send({ ...client.input('Hi'), wallet: undefined })
    const [first, second] = client
      .sent(starts)
      .map(({ body, headers }) => [body, headers['idempotency-key']])
    expect(second).toEqual(first)
  })

  test('a reload in mid-send starts no second turn, and leaves no echo', async () => {
    const client = await connect(sandbox)
    const turn = client.session.prepareTurn(client.input('Hi'))
    await client.session.startTurn(turn, undefined)
    const outgoing = { text: 'Hi', turn, after: 0, state: 'sending' }
    const chunks = []
    const storage = { append: (news) => chunks.push(...news), saveOutgoing: async () => {} }
    const reloaded = new Conversation({
      session: client.session,
      storage,
      saved: { chunks, outgoing },
    })
    await reloaded.resume()
    void client.follow(reloaded)
    await until(() => !reloaded.state.outgoing && !activeTurn(reloaded.state.thread))
    expect(reloaded.state.thread.turns.size).toBe(1)
    const saved = { chunks, outgoing: { ...outgoing, state: 'accepted' } }
    expect(new Conversation({ session: client.session, saved }).state.outgoing).toBeUndefined()
  })

  test('a message that cannot be stored is not sent, and does not block the next', async () => {
    const client = await connect(sandbox)
    const saveOutgoing = vi.fn(async () => {}).mockRejectedValueOnce(new Error('Disk full'))
    const conversation = new Conversation({
      session: client.session,
      storage: { append() {}, saveOutgoing },
    })
    await expect(conversation.send(client.input('Hi'))).rejects.toThrow('Disk full')
    await conversation.send(client.input('Hi'))
    expect(client.sent(starts)).toHaveLength(1)
  })

  test.each([
    ['Run out of credit', 'faults', 'out-of-credit'],
    ['Hit the rate limit', 'faults', 'rate-limited'],
    ['Hi', 'missing', 'app-unknown'],
    ['Hi', 'inactive-example', 'app-inactive'],
    ['Hi', 'loading-example', 'app-loading'],
  ])('"%s" to %s is refused once, as %s', async (text, app, code) => {
    const client = await connect(sandbox)
    await expect(client.send(text, app)).rejects.toMatchObject({ code })
    expect(client.sent(starts)).toHaveLength(1)
    expect(client.conversation.state.outgoing).toBeUndefined()
  })

  test('Stop interrupts the running turn', async () => {
    const client = await connect(sandbox)
    await client.send('Take a slow turn', 'faults')
    void client.follow()
    await client.conversation.stop()
    await until(() => client.turns()[0].state === 'interrupted')
    expect(activeTurn(client.conversation.state.thread)).toBeUndefined()
  })
})

test('sessions are listed to the last page, renamed and deleted', async () => {
  const { backend, identity, session, sessionId, ask, proxy, sent } = await connect(sandbox)
  await ask('What are my balances?')
  await session.rename('Mine')
  const sessions = [
    { id: 'newer', updatedAt: 1790000000 },
    { id: 'hidden', updatedAt: 1, archived: true },
  ]
  const undo = proxy.answer(
    /sessions\?limit=100&cursor=next$/,
    json({ sessions, nextCursor: 'next' }),
  )
  expect(await backend.listSessions(identity.token)).toMatchObject([{ sessionId, title: 'Mine' }])
  proxy.answer(
    /sessions\?limit=100$/,
    json({ sessions: [{ id: 'first', updatedAt: 2 }], nextCursor: 'next' }),
    { times: 1 },
  )
  expect(await backend.listSessions(identity.token)).toMatchObject([
    { sessionId: 'first' },
    { sessionId: 'newer', updatedAt: 1790000000000 },
  ])
  expect(sent(/cursor=next/)).toHaveLength(1)
  undo()
  await session.delete()
  expect(await backend.listSessions(identity.token)).toEqual([])
})

/** Takes the first step through the wallet, and returns what there is to report. */
async function sendFirstStep({ session, steps, account }) {
  const request = await session.readStep(steps()[0])
  const { id: attemptId, payload } = await session.openAttempt(request, 'key')
  expect(payload).toEqual(request.payload)
  const { to, value, data } = payload
  const wallet = createWalletClient({ account, transport: http(sandbox.info.chain.rpcUrl) })
  const hash = await wallet.sendTransaction({ chain: null, to, value, data })
  return { request, progress: { state: 'pending', attemptId, hash } }
}

describe('Commits', () => {
  test('leave is given once, a report can be repeated, and the App follows up', async () => {
    const client = await connect(sandbox)
    await client.ask(transfer)
    const sent = await sendFirstStep(client)
    expect(sent.request.payload).toMatchObject({ to: payee, value: 25n * 10n ** 16n })
    expect(await client.session.openAttempt(sent.request, 'key')).toEqual({
      id: sent.progress.attemptId,
      payload: undefined,
    })
    await client.session.report(outcome([sent]))
    await client.session.report(outcome([sent]))
    expect(client.sent(/report$/).length).toBeLessThan(2)
    await client.answered(2)
    expect(client.steps()).toMatchObject([{ state: 'confirmed', hash: sent.progress.hash }])
    expect(orderTurns(client.conversation.state.thread)[1].cause).toBe(sent.request.requestId)
  })

  test('a batch simulates, and its rejection reaches the App once though the answer is lost', async () => {
    const client = await connect(sandbox)
    await client.ask('Swap 100 USDC for WETH', 'swap')
    const [card, ...others] = cardsOf(client.conversation.state.thread)
    expect([card.state, others]).toEqual(['Ready', []])
    expect(await client.session.simulate(card.batch)).toMatchObject({
      verdict: 'passed',
      steps: [{ status: 'passed' }, { status: 'passed' }],
    })
    const declined = outcome(
      card.request.map((request) => ({ request, progress: { state: 'untouched' } })),
      true,
    )
    client.proxy.dropAnswer(/manual/, { times: 1 })
    await expect(client.session.report(declined)).rejects.toMatchObject({ code: 'unreachable' })
    await client.session.report(declined)
    await client.answered(2)
    expect(client.steps()[0].state).toBe('rejected')
    expect(client.sent(new RegExp(`${card.request[0].id}/manual`))).toHaveLength(1)
  })

  test('a batch that reverts is blocked, and its simulation names the step', async () => {
    const client = await connect(sandbox)
    await client.ask('Stage a batch that reverts', 'faults')
    const [card] = cardsOf(client.conversation.state.thread)
    expect(card.state).toBe('Blocked')
    expect(await client.session.simulate(card.batch)).toMatchObject({
      verdict: 'reverted',
      steps: [
        { status: 'passed' },
        { status: 'reverted', reason: expect.stringMatching(/balance/i) },
      ],
    })
  })
})

test.skipIf(!contractAvailable)("every request keeps to Aomi's contract", async () => {
  const client = await connect(sandbox, {
    ...inPage,
    clientId: crypto.randomUUID(),
    appKey: () => sandbox.info.appKey,
    silenceMs: 100,
  })
  const { session, backend, conversation, proxy } = client
  const [model] = await backend.listModels()
  const { id } = (await backend.listApps(client.identity.token)).find(
    ({ name }) => name === 'faults',
  )
  await client.ask(transfer)
  const [request] = client.steps()
  const { id: attemptId } = await session.openAttempt(request, 'key')
  proxy.answer(/report$/, json({}), { times: 1 })
  await session.report(
    outcome([{ request, progress: { state: 'pending', attemptId, hash: `0x${'a'.repeat(64)}` } }]),
  )
  await session.report(outcome([{ request, progress: { state: 'rejected', attemptId } }]))
  await client.answered(2)
  await conversation.send({ text: 'Take a slow turn', app: { id }, model })
  await until(() => activeTurn(conversation.state.thread) && client.sent(polls).length > 0)
  await conversation.stop()
  await backend.listSessions(client.identity.token)
  await session.rename('Title')
  await session.delete()

  const schemas = new Map([
    [starts, 'StartTurnIntent'],
    [/interrupt$/, 'InterruptIntent'],
    [/^PATCH/, 'SessionUpdate'],
    [/wallet-attempts$/, 'CommitWalletAttemptRequest'],
    [/report$/, 'CommitWalletAttemptOutcome'],
  ])
  const checked = [...schemas].flatMap(([pattern, schema]) => {
    expect(client.sent(pattern), schema).not.toEqual([])
    for (const { body } of client.sent(pattern))
      expect(contractErrors(schema, JSON.parse(body)), body).toEqual([])
    return client.sent(pattern)
  })
  // The contract does not cover sign-in.
  expect(
    proxy.requests.filter((each) => each.body && !checked.includes(each)).map(({ path }) => path),
  ).toEqual(['/api/auth/widget/guest'])

  const setByFetch = /^(host|origin|connection|accept.*|user-agent|sec-fetch-mode|content-length)$/
  const allowedByCors = [
    'authorization',
    'content-type',
    'idempotency-key',
    'x-session-id',
    'x-thread-id',
    'aomi-app-key',
  ]
  for (const { method, path, headers } of proxy.requests) {
    const own = Object.keys(headers).filter((name) => !setByFetch.test(name))
    expect(path.startsWith('/api/public/') ? [] : allowedByCors, path).toEqual(
      expect.arrayContaining(own),
    )
    if (path.startsWith('/v1/') && method !== 'GET')
      expect(headers['idempotency-key']).toMatch(/^.{1,160}$/)
    if (/^\/(v1\/agent\/chat|api\/commits)/.test(path)) {
      expect(headers).toMatchObject({
        authorization: `Bearer ${client.identity.token}`,
        'x-session-id': client.sessionId,
        'x-thread-id': client.sessionId,
      })
    }
    expect(Number(/wait=(\d+)/.exec(path)?.[1] ?? 0)).toBeLessThanOrEqual(30_000)
  }
})
