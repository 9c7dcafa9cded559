import type { AddressInfo } from 'node:net'
import { createServer, type Plugin } from 'vite'
import type { ServePage } from './serve-page.ts'

/** Serves the page from source, with hot reload. */
export const serveDevPage: ServePage = async ({ port, ...services }) => {
  const sandboxInfo: Plugin = {
    name: 'sandbox-info',
    configureServer({ middlewares }) {
      middlewares.use('/playground.json', (_request, response) => {
        response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
        response.end(JSON.stringify(services))
      })
    },
  }
  const vite = await createServer({
    plugins: [sandboxInfo],
    clearScreen: false,
    server: { host: '127.0.0.1', port, strictPort: true },
  })
  await vite.listen().catch(async (error) => {
    await vite.close()
    throw error
  })
  const address = vite.httpServer?.address() as AddressInfo
  return { url: `http://127.0.0.1:${address.port}`, stop: () => vite.close() }
}
