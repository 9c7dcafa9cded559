import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { getRequestListener } from '@hono/node-server'

type Handler = Parameters<typeof getRequestListener>[0]

/** Serves on loopback. A taken port rejects with Node's own EADDRINUSE error. */
export const listen = (handler: Handler, port: number) =>
  listenWith(createServer(getRequestListener(handler, { overrideGlobalObjects: false })), port)

export async function listenWith(server: Server, port: number) {
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
