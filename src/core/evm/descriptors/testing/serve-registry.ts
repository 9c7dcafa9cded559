import { once } from 'node:events'
import { createServer } from 'node:http'

/** A registry on loopback, under a commit's hash. `read` gives a file's text, or nothing for a 404. */
export async function serveRegistry(read) {
  const folder = `/${'c'.repeat(40)}/`
  const requests = []
  const server = createServer(async ({ url, headers }, response) => {
    const path = url.replace(folder, '')
    requests.push({ path, headers })
    const text = await read(path)
    response.writeHead(text === undefined ? 404 : 200, { 'Access-Control-Allow-Origin': '*' })
    response.end(text)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}${folder}`,
    requests,
    async stop() {
      server.close()
      server.closeAllConnections()
    },
  }
}
