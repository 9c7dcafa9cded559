import { createServer, type Server } from 'node:http'
import { listenWith } from '../../http/listen.ts'

/**
 * A proxy that lets through only what is meant for the run's own relays, which are found by origin.
 * `refuse` hears each other host, and gives the words to answer with.
 */
export function startRefusingProxy(
  relayAt: (origin: string) => Server | undefined,
  refuse: (host: string) => string,
) {
  const proxy = createServer((request, response) => {
    const { url = '' } = request
    if (!URL.canParse(url)) return response.writeHead(400).end()
    const { origin, host } = new URL(url)
    const relay = relayAt(origin)
    if (!relay) return response.writeHead(403).end(refuse(host))
    request.url = url.slice(origin.length) || '/'
    return relay.emit('request', request, response)
  })
  proxy.on('connect', ({ url = '' }, socket) => {
    socket.on('error', () => {})
    const relay = relayAt(`http://${url}`)
    if (relay) {
      socket.write('HTTP/1.1 200 OK\r\n\r\n')
      return relay.emit('connection', socket)
    }
    const words = refuse(url.replace(/:443$/, ''))
    return socket.end(`HTTP/1.1 403 Forbidden\r\n\r\n${words}`, () => socket.destroy())
  })
  return listenWith(proxy, 0)
}
