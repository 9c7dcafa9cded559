import { afterAll, expect, onTestFinished, test } from 'vitest'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { Conversation } from '../../thread/conversation.ts'
import { activeTurn, answerOf } from '../../thread/thread.ts'
import { createBackend } from '../create-backend.ts'
import { until } from '../testing/client.ts'
import { transaction } from '../testing/wire.ts'

const sandbox = await startSandbox({ protocol: 'june', paceMs: 0 })
afterAll(() => sandbox.stop())

async function open(options = {}) {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  const leaving = new AbortController()
  onTestFinished(() => {
    leaving.abort()
    return proxy.stop()
  })
  const session = createBackend('june', { url: proxy.url, ...options }).session(
    crypto.randomUUID(),
    { token: () => '' },
  )
  const conversation = new Conversation({ session })
  return {
    proxy,
    conversation,
    send: (text, name = 'default') => conversation.send({ text, app: { name } }),
    chats: () => proxy.requests.filter(({ path }) => path.startsWith('/api/chat')),
    follow: () => void conversation.follow(leaving.signal),
    turns: () => [...conversation.state.thread.turns.values()],
  }
}

test('a message whose answer was lost is not sent again, and the same words later are', async () => {
  const { proxy, conversation, send, chats, follow, turns } = await open()
  proxy.dropAnswer(/POST \/api\/chat/, { times: 1 })
  await send('Hello')
  follow()
  await until(() => turns()[0] && answerOf(turns()[0]) && !activeTurn(conversation.state.thread))
  expect(chats()).toHaveLength(1)
  await send('Hello')
  expect(chats()).toHaveLength(2)
})

test('a message that the backend would drop is refused instead', async () => {
  const { conversation, send, chats } = await open()
  await send('Take a slow turn', 'faults')
  await expect(send('And this', 'faults')).rejects.toThrow('The App is still busy')
  expect(chats()).toHaveLength(1)
  await conversation.stop()
})

test.each([
  ['x'.repeat(9000), 'default', undefined, 'The message is too long for this backend.'],
  ['Hi', 'invoices', undefined, 'This App is private'],
  ['Hi', 'invoices', 'wrong-key', 'The App key does not open this App'],
])('a bare status is put into words, case %#', async (text, app, key, message) => {
  const { send } = await open({ appKey: () => key })
  await expect(send(text, app)).rejects.toThrow(message)
})

test('a turn is stored before the outgoing message that it replaces is forgotten', async () => {
  const writes = []
  const session = createBackend('june', { url: sandbox.info.backendUrl }).session(
    crypto.randomUUID(),
    { token: () => '' },
  )
  const storage = {
    append: ([{ events }]) => writes.push(events.map(({ type }) => type)),
    saveOutgoing: async (outgoing) => writes.push(outgoing?.state ?? 'forgotten'),
  }
  await new Conversation({ session, storage }).send({ text: 'Hello', app: { name: 'default' } })
  expect(writes).toEqual(['sending', expect.arrayContaining(['turn']), 'forgotten', ['wallet']])
})

test('a send whose number now stands for another transaction is not reported, and says so', async () => {
  const methods = []
  async function fetch(_url, { method = 'GET' }) {
    methods.push(method)
    const messages = [{ sender: 'user', content: 'Pay' }]
    return Response.json({ messages, user_state: { pending_txs: { 1: transaction('2') } } })
  }
  const session = createBackend('june', { url: sandbox.info.backendUrl, fetch }).session('id', {})
  const report = (state) =>
    session.report({ steps: [{ request: { stageId: 'evm:1@0.earlier' }, progress: { state } }] })
  await expect(report('confirmed')).rejects.toThrow('The backend no longer has this request.')
  await expect(report('rejected')).resolves.toEqual([undefined])
  // Nor is a signature handed in once its number is no longer pending.
  const late = {
    request: { stageId: 'evm:2@0.gone', handle: 'signature' },
    progress: { state: 'signed', signature: '0x01' },
  }
  await expect(session.report({ steps: [late] })).rejects.toThrow('no longer has this request')
  expect(methods).toEqual(['GET', 'GET', 'GET'])
})
