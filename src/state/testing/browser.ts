import 'fake-indexeddb/auto'
import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { onTestFinished, vi } from 'vitest'
import { createConnector } from 'wagmi'
import { connect } from 'wagmi/actions'
import { answerOf } from '#core/thread/thread.ts'
import { createPlayground } from '../create-playground.ts'

const origin = 'http://localhost:5173'

export const until = (check) => vi.waitUntil(check, { timeout: 15_000, interval: 10 })

function webStorage(items, onChange = (_key) => {}) {
  return {
    getItem: (key) => items[key] ?? null,
    setItem(key, text) {
      items[key] = text
      onChange(key)
    },
  }
}

/** Web Locks: one queue for each name. A tab that closes lets go of what it holds. */
function createLocks() {
  const queues = new Map()
  return (closed) => ({
    query: async () => ({}),
    request(name, { ifAvailable, signal }, work) {
      const before = queues.get(name)
      if (before && ifAvailable) return work(null)
      const done = Promise.resolve(before).then(() => {
        signal?.throwIfAborted()
        return Promise.race([work({ name }), closed])
      })
      const turn = done.catch(() => {}).then(() => queues.get(name) === turn && queues.delete(name))
      queues.set(name, turn)
      return done
    },
  })
}

/** A browser profile in memory. Its tabs share storage, locks and channels, and use real HTTP. */
export function createBrowser(localServices = {}, local = {}, wrapFetch = (send) => send) {
  const databaseName = randomUUID()
  const locksFor = createLocks()
  const channels = new Set()
  const pages = new Set()

  async function open(search = '', session = {}) {
    const closing = new AbortController()
    const { signal } = closing
    const closed = new Promise((resolve) => signal.addEventListener('abort', resolve))
    const location = new URL(`/${search}`, origin)
    let entryState = null
    function go(given, _title, href) {
      entryState = given
      location.href = new URL(href, origin).href
    }
    /** Where Back leads, the nearest last. */
    const backSteps = []
    function pushState(...to) {
      backSteps.push({ state: entryState, href: location.href })
      go(...to)
    }
    function back() {
      const entry = backSteps.pop()
      go(entry.state, '', entry.href)
      page.dispatchEvent(Object.assign(new Event('popstate'), { state: entryState }))
    }
    const page = Object.assign(new EventTarget(), {
      location,
      history: { pushState, replaceState: go, back },
      document: Object.assign(new EventTarget(), { hidden: false }),
    })
    setMaxListeners(0, page, signal)
    pages.add(page)
    const tellOthers = (key) => {
      for (const other of pages)
        if (other !== page)
          setImmediate(() => other.dispatchEvent(Object.assign(new Event('storage'), { key })))
    }
    const playground = await createPlayground({
      storage: {
        databaseName,
        localStorage: () => webStorage(local, tellOthers),
        sessionStorage: () => webStorage(session),
      },
      locks: locksFor(closed),
      channel(name) {
        const channel = {
          name,
          signal,
          postMessage(message) {
            const data = structuredClone(message)
            for (const other of signal.aborted ? [] : channels)
              if (other !== channel && other.name === name && !other.signal.aborted)
                setImmediate(() => other.onmessage({ data }))
          },
        }
        channels.add(channel)
        return channel
      },
      fetch: wrapFetch((url, init = {}) =>
        signal.aborted
          ? new Promise(() => {})
          : fetch(url, { ...init, headers: [...new Headers(init.headers), ['Origin', origin]] }),
      ),
      localServices,
      page,
      signal,
    })

    function close() {
      pages.delete(page)
      closing.abort()
    }
    onTestFinished(close)
    const thread = () => playground.screen.getState().thread
    const state = () => thread().store.getState()
    const answers = () =>
      [...(state().conversation?.state.thread.turns.values() ?? [])].flatMap(
        (turn) => (turn.state === 'complete' && answerOf(turn)?.text) || [],
      )

    return {
      ...playground,
      ...{ page, backSteps, close, thread, state, answers },
      info: () => playground.screen.getState().info,
      async ask(text) {
        const count = answers().length
        await thread().send(text)
        if (state().error) throw state().error
        return until(() => answers()[count])
      },
      reload() {
        close()
        return open(location.search, session)
      },
      connectWallet(id) {
        const { config } = playground.wallet
        return connect(config, { connector: config.connectors.find((one) => one.id === id) })
      },
      /** Connects a stand-in for a wallet extension. */
      connectExtension(address, chainId, request) {
        const connector = createConnector(() => ({
          id: 'extension',
          connect: async () => ({ accounts: [address], chainId }),
          getProvider: async () => ({ request }),
        }))
        return connect(playground.wallet.config, { connector })
      },
    }
  }

  return { open, local, databaseName }
}
