import { randomUUID } from 'node:crypto'
import { createParser } from 'eventsource-parser'
import { createTestClient, erc20Abi, http, publicActions, walletActions } from 'viem'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, beforeAll } from 'vitest'
import { launchTokenHeader } from '#core/base/launch-token.ts'
import { startSandbox } from '../start-sandbox.ts'

export const origin = 'http://localhost:5173'
export const randomAddress = () => privateKeyToAccount(generatePrivateKey()).address

/** One sandbox for the whole test file. */
export function sandboxForFile(options = {}) {
  const sandbox = {}
  beforeAll(async () => {
    Object.assign(sandbox, await startSandbox({ paceMs: 0, ...options }))
  }, 30_000)
  afterAll(() => sandbox.stop())
  return sandbox
}

/** A guest with a wallet and one session, who speaks the wire by hand. */
export async function visit({ info }, app = 'default') {
  const account = privateKeyToAccount(generatePrivateKey())
  const sessionId = randomUUID()
  const chatPath = `/v1/agent/chat/${sessionId}`
  const chain = createTestClient({ mode: 'anvil', account, transport: http(info.chain.rpcUrl) })
    .extend(publicActions)
    .extend(walletActions)
  const standing = {
    Origin: origin,
    'X-Session-Id': sessionId,
    'X-Thread-Id': sessionId,
    [launchTokenHeader]: info.launchToken,
  }
  let cursor = ''

  function open(method, path, body?, extra = {}) {
    const headers = Object.entries({
      ...standing,
      'Content-Type': 'application/json',
      'Idempotency-Key': randomUUID(),
      ...extra,
    }).filter(([, value]) => value !== undefined)
    return fetch(info.backendUrl + path, { method, headers, body: JSON.stringify(body) })
  }

  async function request(method, path, body?, extra = {}) {
    const response = await open(method, path, body, extra)
    const text = await response.text()
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: JSON.parse(text || '0'),
    }
  }

  const start = (message, fields = {}, headers = {}) => {
    const userState = { evm: { address: account.address } }
    return request(
      'POST',
      '/v1/agent/chat',
      { sessionId, app, message, userState, ...fields },
      headers,
    )
  }

  /** Long-polls to the end of the next turn, its answer included. */
  async function readTurn() {
    const pages = []
    for (;;) {
      const {
        status,
        body: page,
        text,
      } = await request('GET', `${chatPath}?wait=5000&cursor=${cursor}`)
      if (status !== 200) throw new Error(text)
      cursor = page.cursor
      pages.push(page)
      const events = pages.flatMap((each) => each.events)
      const state = events.findLast(({ type }) => type === 'turn_state_changed')?.state
      const last = events.findLast(({ type }) => type === 'message')
      const answered = last?.sender === 'agent' && !last.tool_name
      if (!state || state === 'processing' || (state === 'complete' && !answered)) continue
      const calls = events.filter((event) => event.tool_result)
      const result = (name) =>
        JSON.parse(calls.findLast((call) => call.tool_name === name)?.tool_result[1] ?? 'null')
      const tools = calls.map((call) => call.tool_name)
      const commits = result(tools.findLast((name) => /commit_|_sign_/.test(name)))?.commits ?? []
      return { pages, events, state, answer: last?.content, tools, result, commits }
    }
  }

  const commit = async ({ commit_id }) => (await request('GET', `/api/commits/${commit_id}`)).body

  async function attempt(view, fields = {}) {
    const { commit_id, version, review } = await commit(view)
    return request('POST', `/api/commits/${commit_id}/wallet-attempts`, {
      version,
      review_digest: review.digest,
      client_request_id: randomUUID(),
      transport: 'browser_send',
      ...fields,
    })
  }

  const send = ({ request: { nonce, transaction } }, overrides = {}) =>
    chain.sendTransaction({
      chain: null,
      to: transaction.to,
      data: transaction.data,
      value: BigInt(transaction.value),
      gas: BigInt(transaction.gas_limit),
      maxFeePerGas: BigInt(transaction.max_fee_per_gas),
      maxPriorityFeePerGas: BigInt(transaction.max_priority_fee_per_gas),
      nonce,
      ...overrides,
    })

  const report = ({ commit_id, attempt_id }, hash?) =>
    request(
      'POST',
      `/api/commits/${commit_id}/wallet-attempts/${attempt_id}/report`,
      hash ? { kind: 'transaction', transaction_id: hash } : { kind: 'rejected' },
    )

  const guest = await request('POST', '/api/auth/widget/guest', {})
  standing.Authorization = `Bearer ${guest.body.access_token}`

  return {
    ...{ account, sessionId, chatPath, chain, standing, guest },
    ...{ request, start, readTurn, commit, attempt, send, report },
    address: account.address,
    async ask(message, fields = {}) {
      const started = await start(message, fields, { 'Aomi-App-Key': info.appKey })
      if (started.status !== 200) throw new Error(started.text)
      return readTurn()
    },
    /** Takes one Commit through the wallet, and resolves to its receipt. */
    async sign(view) {
      const { body: granted } = await attempt(view)
      const hash = await send(granted)
      await report(granted, hash)
      return chain.waitForTransactionReceipt({ hash, pollingInterval: 10 })
    },
    reject: ({ commit_id }) =>
      request('POST', `/api/commits/${commit_id}/manual`, { kind: 'rejected' }),
    tokenBalance: (address, owner = account.address) =>
      chain.readContract({ address, abi: erc20Abi, functionName: 'balanceOf', args: [owner] }),
    /** Reads the stream until a frame satisfies `until`, or until it ends. */
    async stream(until = (_frame) => false) {
      const frames = []
      const parser = createParser({
        onEvent: (frame) => frames.push(frame),
        onComment: (data) => frames.push({ event: 'comment', data }),
      })
      const { body } = await open('GET', `${chatPath}/stream`)
      try {
        for await (const text of body.pipeThrough(new TextDecoderStream())) {
          parser.feed(text)
          if (frames.some(until)) return { frames, ending: 'left' }
        }
        return { frames, ending: 'closed' }
      } catch {
        return { frames, ending: 'dropped' }
      }
    },
  }
}
