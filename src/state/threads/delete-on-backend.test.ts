import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { afterAll, expect, onTestFinished, test } from 'vitest'
import { shortHex } from '#core/base/format.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createBrowser, until } from '../testing/browser.ts'

const sandbox = await startSandbox({ paceMs: 0 })
afterAll(() => sandbox.stop())

async function behindProxy() {
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  const browser = createBrowser({ sandbox: sandbox.info })
  return { proxy, tab: await browser.open(`?app=faults&backend=${proxy.url}`) }
}

test('after Sign out a thread asks for its wallet, and is deleted only once that is back', async () => {
  const { tab } = await behindProxy()
  const { address, signMessage } = privateKeyToAccount(generatePrivateKey())
  const wallet = { address, chainId: 31337, signMessage: (message) => signMessage({ message }) }
  await tab.threads.signIn(tab.thread().connection, wallet)
  await tab.ask('Fail a tool call')
  tab.thread().connection.signOut()

  const later = await tab.reload()
  const { connection, deleteOnBackend } = later.thread()
  const advice = expect.stringContaining(`Sign in again with ${shortHex(address)}`)
  expect(await until(() => later.state().conversation?.state.link.error)).toMatchObject({
    message: "You are no longer signed in with this thread's wallet.",
    hint: advice,
  })
  await expect(deleteOnBackend()).rejects.toMatchObject({
    message: 'The backend still has this thread.',
    hint: advice,
  })

  await later.threads.signIn(connection, wallet)
  await deleteOnBackend()
  const backend = await connection.connect()
  expect(await backend.listSessions(connection.account().token)).toEqual([])
  await expect(deleteOnBackend()).resolves.toBeUndefined()
})

test.for([
  [401, /still has this thread\. Only the sign-in that began it/],
  [404, /still has this thread\. The backend has nothing at that address/],
  [405, /still has this thread\. The backend does not take that request/],
  [503, /may still have this thread\. The backend ran into an error/],
])('a deletion that is answered with %i is not taken as done', async ([status, words]) => {
  const { proxy, tab } = await behindProxy()
  await tab.ask('Fail a tool call')
  proxy.answer(/^DELETE/, { status })
  const { message, hint } = await tab
    .thread()
    .deleteOnBackend()
    .catch((error) => error)
  expect(`${message} ${hint}`).toMatch(words)
})
