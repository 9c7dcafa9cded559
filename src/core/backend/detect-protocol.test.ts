import { expect, onTestFinished, test } from 'vitest'
import { sandboxProtocols } from '#sandbox/protocols.ts'
import { startSandbox } from '#sandbox/start-sandbox.ts'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { detectProtocol } from './detect-protocol.ts'

async function proxied(protocol) {
  const sandbox = await startSandbox({ protocol })
  onTestFinished(sandbox.stop)
  const proxy = await startFaultProxy(sandbox.info.backendUrl)
  onTestFinished(proxy.stop)
  return proxy
}

test.for(sandboxProtocols)('detects %s with GETs that carry no credentials', async (protocol) => {
  const { url, requests } = await proxied(protocol)
  // Actions that point to Commits differ from G2 only inside a turn.
  const expected = protocol === 'actions-to-commits' ? 'g2' : protocol
  expect((await detectProtocol(url)).protocol).toBe(expected)
  expect(new Set(requests.map(({ method }) => method))).toEqual(new Set(['GET']))
  const headers = requests.flatMap((request) => Object.keys(request.headers))
  expect(headers.filter((name) => /authorization|cookie|key/.test(name))).toEqual([])
})

test('a passing fault is reported, and not taken for another kind of backend', async () => {
  const proxy = await proxied('thread')
  proxy.answer(/thread\/state/, { status: 500 }, { times: 1 })
  await expect(detectProtocol(proxy.url)).rejects.toMatchObject({ code: 'server' })
  proxy.answer(/thread\/apps/, { status: 429 }, { times: 1 })
  await expect(detectProtocol(proxy.url)).rejects.toMatchObject({ code: 'rate-limited' })
})

test.for([
  [401, '{"error":"unauthorized"}', 'it wants a login for every request'],
  [401, 'Unauthorized', 'it wants a login for every request'],
  [200, '[]', 'not as an Aomi backend'],
  [200, '[{"id":1}]', 'not as an Aomi backend'],
  [200, '{}', 'not as an Aomi backend'],
])('%i %s to everything is no backend', async ([status, body, words]) => {
  const proxy = await startFaultProxy('http://127.0.0.1:1')
  onTestFinished(proxy.stop)
  proxy.answer(/./, { status, body })
  await expect(detectProtocol(proxy.url)).rejects.toThrow(words)
})

test('a backend with no public App is still a backend', async () => {
  const proxy = await proxied('g2')
  proxy.answer(/catalog\/apps/, { status: 200, body: '[]' })
  expect((await detectProtocol(proxy.url)).protocol).toBe('g2')
})
