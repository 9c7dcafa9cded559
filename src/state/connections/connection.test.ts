import { describe, expect, onTestFinished, test } from 'vitest'
import { startFaultProxy } from '#sandbox/testing/fault-proxy.ts'
import { createBrowser } from '../testing/browser.ts'

describe.for(['g3', 'g2', 'actions', 'thread', 'june'])('with %s chosen by hand', (protocol) => {
  test.for([
    [200, '[]', 'no-protocol'],
    [401, '{"error":{"code":"unauthorized"}}', 'unauthorized'],
  ])('a server that answers %i %s to everything lists no Apps', async ([status, body, code]) => {
    const server = await startFaultProxy('http://127.0.0.1:4')
    onTestFinished(server.stop)
    server.answer(/./, { status, body })
    const tab = await createBrowser().open()
    const connection = tab.connections.at(server.url)
    connection.save({ protocol })
    await expect(tab.queryClient.fetchQuery(connection.appsQuery)).rejects.toMatchObject({ code })
  })
})
