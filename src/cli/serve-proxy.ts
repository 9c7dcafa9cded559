import { createHash } from 'node:crypto'
import http, {
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http'
import https from 'node:https'
import { pipeline } from 'node:stream'
import { listenWith } from '#sandbox/http/listen.ts'
import { isPrivateChannel } from './is-private-channel.ts'

interface ProxyOptions {
  port: number
  /** A normalised backend URL. */
  target: string
  /** Absent until the page is being served. */
  pageUrl(): string | undefined
}

const hopByHop = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade)$/
/** Cookies ignore ports, so these are other local programs'. The rest could reroute a request. */
const keptFromTarget = /^(host|cookie|referer|forwarded|x-forwarded-.*|x-(original|rewrite)-url)$/
/** The target has no say over what the browser stores, allows or loads next. */
const keptFromPage =
  /^(set-cookie|clear-site-data|location|refresh|alt-svc|access-control-.*|transfer-encoding|vary)$/

function without(unwanted: RegExp, headers: IncomingHttpHeaders) {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !hopByHop.test(name) && !unwanted.test(name)),
  )
}

/**
 * The page saves a key under its backend's URL, so each target has a path of its own on this port.
 * The digest covers the scheme and base path, and keeps one target's path from extending another's.
 */
function prefixFor(target: string): string {
  const digest = createHash('sha256').update(target).digest('hex').slice(0, 32)
  return `/${new URL(target).host.replace(/[^\w.-]/g, '-')}-${digest}`
}

/** Whether some server could read the path as leaving its base, or as naming a host. */
function wanders(route: string): boolean {
  const [path = ''] = route.split('?')
  return /\/\/|\\|%5c|(\/|%2f)(\.|%2e){2}/i.test(path)
}

function refuse(response: ServerResponse, status: number, code: string, message: string) {
  response.writeHead(status, { 'Content-Type': 'application/json' })
  response.end(JSON.stringify({ error: { code, message } }))
}

function forward(request: IncomingMessage, response: ServerResponse, target: URL, route: string) {
  const outgoing = (target.protocol === 'https:' ? https : http).request(target, {
    method: request.method,
    path: target.pathname.replace(/\/$/, '') + route,
    // A compressor may hold events back until it has a block's worth.
    headers: { ...without(keptFromTarget, request.headers), 'accept-encoding': 'identity' },
  })
  outgoing.on('response', (answer) => {
    const { statusCode = 0, headers } = answer
    if (statusCode < 200) return void outgoing.destroy(new Error('its status was not valid'))
    response.writeHead(statusCode, without(keptFromPage, headers)).flushHeaders()
    // When either side breaks off, this destroys the other, and there is nobody left to tell.
    pipeline(answer, response, () => {})
  })
  outgoing.on('error', (error: NodeJS.ErrnoException) => {
    if (response.headersSent) return void response.destroy()
    const message = `The proxy could not reach ${target.host}: ${error.code ?? error.message}.`
    refuse(response, 502, 'proxy_target_unreachable', message)
  })
  response.on('close', () => outgoing.destroy())
  request.pipe(outgoing)
}

/** Serves one backend to the page, on loopback. It adds CORS headers and no credentials. */
export async function serveProxy({ port, target, pageUrl }: ProxyOptions) {
  const prefix = prefixFor(target)

  const server = http.createServer((request, response) => {
    const { url = '', headers } = request
    const { host = '', origin } = headers
    const page = pageUrl()
    const isPage = origin && [page, page?.replace('127.0.0.1', 'localhost')].includes(origin)
    if (!isPage || !/^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host)) {
      return refuse(response, 403, 'proxy_refused', "The proxy answers only the playground's page.")
    }
    response.setHeader('Access-Control-Allow-Origin', origin)
    response.setHeader('Access-Control-Expose-Headers', '*')
    response.setHeader('Vary', 'Origin')

    const route = url.slice(prefix.length)
    if (!url.startsWith(`${prefix}/`) || wanders(route)) {
      return refuse(response, 404, 'proxy_wrong_path', 'The proxy serves nothing at this path.')
    }
    if (request.method === 'OPTIONS') {
      response.writeHead(204, {
        'Access-Control-Allow-Methods': 'GET, POST, PUT, PATCH, DELETE',
        'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '',
        'Access-Control-Max-Age': '600',
      })
      return response.end()
    }
    // The page sees a loopback URL, and so cannot tell that the key would travel in the clear.
    const hasKey = Object.keys(headers).some((name) => /(api|app|agent)-key$/.test(name))
    if (hasKey && !isPrivateChannel(target)) {
      const message =
        'A key is not sent over plain http to another host. Give --proxy an https URL.'
      return refuse(response, 400, 'proxy_plain_http', message)
    }
    forward(request, response, new URL(target), route)
  })

  const { url, stop } = await listenWith(server, port)
  return { info: { url: url + prefix, target }, stop }
}
