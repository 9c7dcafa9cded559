import { getWebSocketRpcClient } from 'viem/utils'
import * as z from 'zod/mini'
import { messageOf } from '#core/base/errors.ts'
import { redact } from '#core/base/redact.ts'
import { backoffMs, sleep } from '#core/base/sleep.ts'
import { isBusy } from '#core/evm/simulate/rpc-failure.ts'
import { fetchFor } from '../http/fetch-for.ts'
import { secretsIn } from './fork-secrets.ts'

export type Read = { method: string; params: unknown[] }

const answerSchema = z.union([
  z.object({
    error: z.object({ code: z.number(), message: z.string(), data: z.optional(z.unknown()) }),
  }),
  z.object({ result: z.json() }),
])
export type Answer = z.infer<typeof answerSchema>

/** What a fork reads from. `ask` rejects, in words fit to show, when there is no answer to be had. */
export type Source = {
  ask(read: Read, signal: AbortSignal): Promise<Answer>
  /** The block to fork at, if not the latest. */
  block?: number | undefined
  close?(): void
}

export type PinnedSource = Source & { block: number }

type Reply = { status: number; text: string; retryAfterMs?: number }
type Wire = { send(read: Read, signal: AbortSignal): Promise<Reply>; close?(): void }

const timeout = 20_000

function overHttp(endpoint: string): Wire {
  const url = new URL(endpoint)
  const headers = new Headers({ 'Content-Type': 'application/json' })
  if (url.username || url.password) {
    headers.set('Authorization', `Basic ${btoa(unescape(`${url.username}:${url.password}`))}`)
    Object.assign(url, { username: '', password: '' })
  }
  let sender: Promise<typeof fetch> | undefined
  return {
    async send(read, until) {
      const body = JSON.stringify({ jsonrpc: '2.0', id: 1, ...read })
      const signal = AbortSignal.any([until, AbortSignal.timeout(timeout)])
      sender ??= fetchFor(url)
      const response = await (await sender)(url, { method: 'POST', headers, body, signal })
      const retryAfterMs = Number(response.headers.get('Retry-After')) * 1000 || 0
      return { status: response.status, text: await response.text(), retryAfterMs }
    },
  }
}

function overSocket(endpoint: string): Wire {
  let socket: Awaited<ReturnType<typeof getWebSocketRpcClient>> | undefined
  const close = () => socket?.close()
  return {
    async send(body, signal) {
      try {
        socket = await getWebSocketRpcClient(endpoint, { keepAlive: false, reconnect: false })
        signal.throwIfAborted()
        return { status: 200, text: JSON.stringify(await socket.requestAsync({ body, timeout })) }
      } catch (error) {
        close()
        throw error
      }
    },
    close,
  }
}

function answerIn(text: string): Answer | undefined {
  try {
    return answerSchema.parse(JSON.parse(text))
  } catch {
    return undefined
  }
}

/** The chain behind `--fork-url`. A rate limit or an outage is waited out for `patienceMs`. */
export function openSource(forkUrl: string, { patienceMs = 25_000 } = {}): Source {
  const [, endpoint = forkUrl, block] = /^(.*)@(\d+)$/.exec(forkUrl) ?? []
  const wire = (endpoint.startsWith('ws') ? overSocket : overHttp)(endpoint)
  const hide = <Data>(data: Data) => redact(data, secretsIn(forkUrl))
  let wasReached = false

  async function tryOnce(read: Read, signal: AbortSignal) {
    try {
      const { status, text, retryAfterMs } = await wire.send(read, signal)
      wasReached = true
      const answer = answerIn(text)
      const error = answer && 'error' in answer ? hide(answer.error) : undefined
      const mayPass = status === 408 || status === 429 || status >= 500 || isBusy(error)
      if (answer && !error) return { answer }
      if (error && !mayPass) return { answer: { error } }
      const words = error?.message ?? (text.trimStart().startsWith('<') ? '' : hide(text))
      const what = status === 200 ? (error ? 'an error' : 'no JSON-RPC') : status
      const fault = `answered ${what}${words && ` (${words.slice(0, 200)})`}`
      return { fault, mayPass, retryAfterMs }
    } catch (error) {
      const reason = hide(messageOf((error instanceof Error && error.cause) || error))
      // One that was never reached is more likely mistyped than down.
      return { fault: `did not answer${reason && ` (${reason})`}`, mayPass: wasReached }
    }
  }

  return {
    block: block === undefined ? undefined : Number(block),
    close: () => wire.close?.(),
    async ask(read, signal) {
      const deadline = Date.now() + patienceMs
      for (let tries = 1; ; tries++) {
        const { answer, fault, mayPass, retryAfterMs = 0 } = await tryOnce(read, signal)
        if (answer) return answer
        const leftMs = deadline - Date.now()
        if (!mayPass || leftMs <= 0) {
          throw new Error(`The fork's source ${fault}${tries > 1 ? `, in ${tries} tries` : ''}.`)
        }
        await sleep(Math.min(Math.max(backoffMs(tries), retryAfterMs), leftMs), signal)
        signal.throwIfAborted()
      }
    },
  }
}
