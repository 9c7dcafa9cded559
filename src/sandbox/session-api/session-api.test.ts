import { randomUUID } from 'node:crypto'
import { createWalletClient, http, publicActions } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { describe, expect, test, vi } from 'vitest'
import { deploySmartAccounts } from '../testing/smart-accounts.ts'
import { origin, sandboxForFile } from '../testing/visitor.ts'

const transfer = 'Transfer 0.25 ETH to 0x2222222222222222222222222222222222222222'
const swap = 'Swap 100 USDC for WETH'
const nested = (address) => ({ connection: { is_connected: true }, evm: { address } })

const april = {
  protocol: 'april',
  id: 'X-Session-Id',
  key: 'X-API-Key',
  chat: '/api',
  control: '/api/control',
  conversations: '/api/sessions',
  simulate: '/api/simulate',
  wallet: (address): object => ({ address, is_connected: true }),
  txs: (state) => state.pending_txs,
  sigs: (state) => state.pending_eip712s,
  bearer: false,
}
const june = {
  ...april,
  protocol: 'june',
  key: 'AOMI-APP-KEY',
  wallet: nested,
  txs: (state) => state.pending.evm_txs,
  sigs: (state) => state.pending.evm_sigs,
}
const lateJune = {
  ...june,
  protocol: 'late-june',
  key: 'Aomi-App-Key',
  control: '/api/session',
  txs: (state) => state.pending.evmTxs,
  sigs: (state) => state.pending.evmSigs,
  bearer: true,
}
const earlyThread = {
  ...june,
  protocol: 'early-thread',
  id: 'X-Thread-Id',
  key: 'Aomi-App-Key',
  control: '/api/thread',
  conversations: '/api/threads',
  wallet: (address) => ({ evm: [{ address }] }),
  bearer: true,
}
const thread = {
  ...earlyThread,
  protocol: 'thread',
  chat: '/api/thread',
  simulate: '/api/exec/simulate',
}

function visit({ info }, wire, app = 'default') {
  const account = privateKeyToAccount(generatePrivateKey())
  const chain = createWalletClient({ account, transport: http(info.chain.rpcUrl) }).extend(
    publicActions,
  )
  const standing = { Origin: origin, [wire.id]: randomUUID(), 'Content-Type': 'application/json' }
  const bearer = { Authorization: `Bearer ${info.accountToken}` }
  const events = []
  const open = (method, path, query = {}, headers = {}, body?) =>
    fetch(`${info.backendUrl}${path}?${new URLSearchParams(query)}`, {
      method,
      headers: { ...standing, ...headers },
      body: JSON.stringify(body),
    })
  async function request(...args: Parameters<typeof open>) {
    const response = await open(...args)
    const text = await response.text()
    const body = JSON.parse(text || '{}')
    events.push(...(body.system_events ?? []))
    return { status: response.status, text, body }
  }
  const state = async () => (await request('GET', `${wire.chat}/state`)).body
  const user_state = JSON.stringify(wire.wallet(account.address))
  const chat = (message, query = {}, headers = {}) =>
    request('POST', `${wire.chat}/chat`, { message, app, user_state, ...query }, headers)
  const idle = (answer = /./) =>
    vi.waitFor(async () => {
      const snapshot = await state()
      expect(snapshot.is_processing).toBe(false)
      expect(snapshot.messages.at(-1)).toMatchObject({ content: expect.stringMatching(answer) })
      return snapshot
    }, 10_000)
  return {
    ...{ account, chain, events, bearer, open, request, state, chat, idle },
    ask: (message) => chat(message).then(() => idle()),
    report: (payload, type = 'wallet:tx_complete', headers: object = bearer) =>
      request('POST', '/api/system', { app, message: JSON.stringify({ type, payload }) }, headers),
    async send({ to, value, data }) {
      const hash = await chain.sendTransaction({ chain: null, to, data, value: BigInt(value) })
      await chain.waitForTransactionReceipt({ hash, pollingInterval: 20 })
      return hash
    },
  }
}

describe.each([april, june, lateJune, earlyThread, thread])('$protocol', (wire) => {
  const sandbox = sandboxForFile({ protocol: wire.protocol })

  test('a swap is requested once, simulated with a fee, and half lands', async () => {
    const user = visit(sandbox, wire, 'swap')
    const { messages, user_state } = await user.ask(swap)
    expect(user.events).toEqual([
      {
        InlineCall: {
          type: 'wallet_tx_request',
          payload: { tx_ids: [1, 2], aa_preference: 'auto' },
        },
      },
    ])
    const tools = messages.filter(({ tool_result }) => tool_result)
    expect(tools.map(({ tool_result }) => tool_result[0])).toContain('get_quote')
    expect(tools.at(-1).tool_result[0]).toBe('Ask the wallet to sign')
    expect(tools.at(-1).tool_name).toBe(wire === thread ? 'evm_commit_txs' : undefined)

    const txs = wire.txs(user_state)
    const transactions = [txs[1], txs[2]].map(({ to, value, data }) => ({ to, value, data }))
    const simulate = (body) => user.request('POST', wire.simulate, {}, {}, body)
    const { result } = (await simulate({ from: user.account.address, transactions })).body
    expect(result).toMatchObject({ batch_success: true, steps: [{ step: 1 }, { step: 2 }] })
    expect(BigInt(result.fee.amount_wei)).toBeGreaterThan(0n)
    expect((await simulate({ transactions: [transactions[1]] })).body.result).toMatchObject({
      batch_success: false,
      steps: [{ success: false, revert_reason: expect.any(String) }],
    })
    expect(await simulate({ transactions, extra: 1 })).toMatchObject({ status: 400, text: '' })

    const txHash = await user.send(txs[1])
    expect(Object.keys(wire.txs((await user.state()).user_state))).toEqual(['1', '2'])
    const { body } = await user.report({ txHash, status: 'success', pending_tx_ids: [1] })
    expect(body.res.content).toMatch(/^Response of system endpoint: \{/)
    await user.report({ txHash: '', status: 'failed', error: 'Declined', pending_tx_ids: [2] })
    expect(wire.txs((await user.idle(/Only 1 of 2 steps landed/)).user_state)).toEqual({})
  })

  test('a signature is pending until it is reported', async () => {
    const user = visit(sandbox, wire, 'orders')
    const { user_state } = await user.ask('Place an order to sell 100 USDC for 0.04 WETH')
    const { typed_data, pending_eip712_id } = user.events[0].InlineCall.payload
    expect(wire.sigs(user_state)[1][wire === lateJune ? 'typedData' : 'typed_data']).toEqual(
      typed_data,
    )
    const signature = await user.account.signTypedData(typed_data)
    await user.report({ status: 'success', signature, pending_eip712_id }, 'wallet_eip712_response')
    expect(wire.sigs((await user.idle(/Order placed/)).user_state)).toEqual({})
  })

  test('keys, bearers and preflights are those of the period', async () => {
    const user = visit(sandbox, wire, 'invoices')
    const key = { [wire.key]: sandbox.info.appKey }
    const names = async (headers) =>
      (await user.request('GET', `${wire.control}/apps`, {}, headers)).body.map((item) =>
        wire === april ? item : item.name,
      )
    expect(await names({})).toContain('default')
    expect(await names({})).not.toContain('invoices')
    expect(await names(key)).toContain('invoices')
    expect(await names(key)).not.toContain('default')
    expect(await user.chat('Hi')).toMatchObject({ status: 401, text: '' })
    expect((await user.chat('Hi', {}, { [wire.key]: 'wrong' })).status).toBe(403)
    expect((await user.report({}, 'note', {})).status).toBe(wire.bearer ? 401 : 200)

    const { status, body } = await user.request('GET', '/api/openapi.json')
    expect(status).toBe(wire.bearer ? 200 : 404)
    expect(`${wire.control}/apps` in (body.paths ?? {})).toBe(wire.bearer)
    const { headers } = await user.open('OPTIONS', `${wire.chat}/chat`)
    expect(headers.get('Access-Control-Allow-Methods')).not.toContain('PATCH')
    expect(headers.get('Access-Control-Allow-Headers')?.includes('X-API-Key')).toBe(wire === april)
    const missing = await user.open('GET', '/v1/agent/sessions')
    expect([missing.status, missing.headers.get('Access-Control-Allow-Origin')]).toEqual([
      404,
      origin,
    ])
  })

  test('a conversation is listed for its owner until it is deleted', async () => {
    const user = visit(sandbox, wire)
    const owner = { public_key: user.account.address }
    const list = async () =>
      (await user.request('GET', wire.conversations, owner, user.bearer)).body
    const { length } = await list()
    await user.request('POST', wire.conversations, {}, user.bearer, wire.bearer ? undefined : owner)
    expect(await list()).toHaveLength(length + 1)
    await user.request('DELETE', `${wire.conversations}/ignored`, {}, user.bearer)
    expect(await list()).toHaveLength(length)
  })
})

describe('in every dialect', () => {
  const sandbox = sandboxForFile({ protocol: 'june' })

  test('an unknown session is blank, and a long URL or a foreign page is refused', async () => {
    const user = visit(sandbox, june)
    expect((await user.chat('x'.repeat(8200))).status).toBe(414)
    expect((await user.chat('Hi', {}, { Origin: 'https://example.invalid' })).status).toBe(403)
    expect(await user.state()).toEqual({
      messages: [],
      system_events: [],
      title: null,
      is_processing: false,
    })
  })

  test('a message sent during a turn is dropped, and an interrupt ends the turn', async () => {
    const user = visit(sandbox, june, 'faults')
    expect((await user.chat('Take a slow turn')).body.messages).toMatchObject([
      { sender: 'user' },
      { sender: 'agent', content: '', is_streaming: true },
    ])
    expect((await user.chat('Hello?')).status).toBe(200)
    const { body, text } = await user.request('POST', '/api/interrupt')
    expect(body.is_processing).toBe(false)
    expect(text).not.toContain('Hello?')
  })

  test('leaving the App out keeps the messages and loses what was pending', async () => {
    const user = visit(sandbox, june, 'swap')
    const { messages } = await user.ask(swap)
    await user.request('POST', june.conversations, {}, {}, {})
    const after = await user.state()
    expect([after.messages, june.txs(after.user_state)]).toEqual([messages, {}])
    expect(after.user_state.evm.address).toBeNull()
  })

  test('a call that was staged and never requested can be reported', async () => {
    const user = visit(sandbox, june, 'faults')
    const { user_state } = await user.ask('Refuse an unbound wallet')
    expect(user.events).toEqual([])
    const txHash = await user.send(june.txs(user_state)[1])
    await user.report({ txHash, status: 'success', pending_tx_ids: [1] })
    expect(june.txs((await user.idle(new RegExp(`Done[^]*${txHash}`))).user_state)).toEqual({})
  })

  test.each([
    [false, /Done/],
    [true, /failed inside/],
  ])("a relayer's hash is judged by its inside, failing: %s", async (fails, answer) => {
    const kit = await deploySmartAccounts(sandbox.info.chain.rpcUrl)
    const { address, send } = await kit.safe()
    const user = visit(sandbox, june)
    await user.chat(transfer, { user_state: JSON.stringify(june.wallet(address)) })
    const { to, value, data } = june.txs((await user.idle()).user_state)[1]
    if (fails) await kit.node.setBalance({ address, value: 1n })
    const txHash = await send([{ to, value: BigInt(value), data }])
    await user.report({ txHash, status: 'success', pending_tx_ids: [1] })
    expect((await user.idle(answer)).messages.at(-1).content).toContain(txHash)
  })

  test.each([
    [{ status: 'failed' }, /You rejected/],
    [{ status: 'failed', error: 'Not rejected: it may have been sent' }, /reported a failure/],
    [{ status: 'failed', error: 'Out of gas' }, /reported a failure/],
    [{ status: 'success', txHash: `0x${'1'.repeat(64)}` }, /no successful transaction/],
  ])('the App tells the truth after %j', async (payload, answer) => {
    const user = visit(sandbox, june)
    await user.ask(transfer)
    await user.report({ ...payload, pending_tx_ids: [1] })
    expect(june.txs((await user.idle(answer)).user_state)).toEqual({})
  })

  test('the side channel can be opened before the session exists', async () => {
    const user = visit(sandbox, june)
    const { body } = await user.open('GET', '/api/updates')
    await user.ask('What are my balances?')
    let frames = ''
    for await (const text of body.pipeThrough(new TextDecoderStream())) {
      frames += text
      if (frames.includes('}\n\n')) break
    }
    expect(frames).toContain('data: {"type":"title_changed","new_title":"What are my balances?"')
  })

  test('secrets are listed by name for their browser alone', async () => {
    const user = visit(sandbox, june)
    const body = { client_id: 'a', app: 'vaults', secrets: { KEY: 'value' } }
    const list = async (client_id) =>
      (await user.request('GET', '/api/secrets', { client_id })).body
    await user.request('POST', '/api/secrets', {}, {}, body)
    expect([await list('a'), await list('b')]).toEqual([
      { by_app: { vaults: ['KEY'] } },
      { by_app: {} },
    ])
    await user.request('DELETE', '/api/secrets/KEY', { client_id: 'a' })
    expect(await list('a')).toEqual({ by_app: {} })
  })
})
