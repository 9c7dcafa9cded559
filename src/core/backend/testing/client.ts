import { randomUUID } from 'node:crypto'
import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { onTestFinished, vi } from 'vitest'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { Conversation } from '../../thread/conversation.ts'
import { activeTurn, answerOf } from '../../thread/thread.ts'
import { createAgentApi } from '../agent-api/agent-api.ts'

export const pageOrigin = 'http://localhost:5173'
export const until = (check) => vi.waitUntil(check, { timeout: 10_000, interval: 10 })
export const json = (body, status = 200, headers = {}) => ({
  status,
  headers,
  body: JSON.stringify(body),
})

/** Options for a client in a page, whose browser adds `Origin` to each request. */
export const inPage = {
  pageOrigin,
  fetch: (url, init) => fetch(url, { ...init, headers: [...init.headers, ['Origin', pageOrigin]] }),
}

/** A guest with a wallet and one conversation, who reaches the sandbox through a fault proxy. */
export async function connect({ info }, options = {}) {
  const proxy = await startFaultProxy(info.backendUrl)
  const leaving = new AbortController()
  onTestFinished(() => {
    leaving.abort()
    return proxy.stop()
  })
  const backend = createAgentApi({ url: proxy.url, ...options })
  const identity = await backend.signInAsGuest()
  const sessionId = randomUUID()
  const session = backend.session(sessionId, { token: () => identity.token })
  const conversation = new Conversation({ session })
  const account = privateKeyToAccount(generatePrivateKey())
  const wallet = { address: account.address, chainId: info.chain.id }
  const links = []
  conversation.store.subscribe(({ link }) => links.push(link.state))

  const input = (text, name = 'default') => ({ text, app: { name }, wallet })
  const send = (text, app?) => conversation.send(input(text, app))
  const follow = (which = conversation) => which.follow(leaving.signal)
  const turns = () => [...conversation.state.thread.turns.values()]
  const answered = (count = 1) =>
    until(() => {
      const turn = turns()[count - 1]
      return turn?.state === 'complete' && !activeTurn(conversation.state.thread) && answerOf(turn)
    })

  return {
    ...{ proxy, backend, identity, sessionId, session, conversation, account, wallet, links },
    ...{ input, send, follow, turns, answered },
    entries: () => turns().flatMap((turn) => turn.entries),
    sent: (pattern) =>
      proxy.requests.filter(({ method, path }) => pattern.test(`${method} ${path}`)),
    /** Starts the thread, and reads it to the end of the first answer. */
    async ask(text, app?) {
      await send(text, app)
      void follow()
      return answered()
    },
    steps: () => [...conversation.state.thread.steps.values()].sort((a, b) => a.index - b.index),
  }
}
