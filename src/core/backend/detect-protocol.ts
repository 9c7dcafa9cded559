import * as z from 'zod/mini'
import { hasCode, PlaygroundError, toPlaygroundError } from '../base/errors.ts'
import type { Protocol } from '../thread/protocols.ts'
import { createHttp } from './http.ts'

export interface Detection {
  protocol: Protocol
  /** What gave it away, as a sentence. */
  evidence: string
}

const probeTimeoutMs = 10_000
const listSchema = z.array(z.unknown())
const namesSchema = z
  .array(z.union([z.string(), z.object({ name: z.string() })]))
  .check(z.minLength(1))
const snapshotSchema = z.record(z.string(), z.unknown())

const notAomiMessage = 'Something answers there, but not as an Aomi backend.'

function notAomi(url: string, detail: string | undefined): PlaygroundError {
  const { origin, pathname } = new URL(url)
  const doubt =
    pathname === '/' ? 'Check the URL.' : `Check the URL's path, or try ${origin} alone.`
  return new PlaygroundError('no-protocol', notAomiMessage, {
    hint: `${doubt} If it is right, choose its protocol by hand.`,
    detail,
  })
}

function refusesAll({ hint, detail, answer }: PlaygroundError): PlaygroundError {
  const message = 'Something answers there, but it wants a login for every request.'
  return new PlaygroundError('unauthorized', message, { hint, detail, answer })
}

/** An answer is no evidence if a route that no backend has gets the same. */
const probeNowhere = (url: string, send: typeof fetch | undefined) =>
  createHttp(url, send)
    .json({ path: '/no-such-route', timeoutMs: probeTimeoutMs }, listSchema)
    .then(
      (value) => ({ value, error: undefined }),
      (error) => ({ value: undefined, error: toPlaygroundError(error) }),
    )

/** Throws for a server whose lists prove nothing, whichever protocol it is taken to speak. */
export async function refuseEndlessLists(url: string, send?: typeof fetch): Promise<void> {
  if (!(await probeNowhere(url, send)).value) return
  throw new PlaygroundError('no-protocol', notAomiMessage, {
    hint: 'Check the URL.',
    detail: 'It answers with a list at any address.',
  })
}

/** Works out which protocol a backend speaks. It only reads, sends no key and signs nobody in. */
export async function detectProtocol(url: string, send?: typeof fetch): Promise<Detection> {
  const http = createHttp(url, send)
  const failures: PlaygroundError[] = []
  const id = crypto.randomUUID()
  const sessionHeader = { 'X-Session-Id': id }
  const threadHeaders = { ...sessionHeader, 'X-Thread-Id': id }

  async function probe<Value>(path: string, schema: z.ZodMiniType<Value>, headers = {}) {
    try {
      return { value: await http.json({ path, headers, timeoutMs: probeTimeoutMs }, schema) }
    } catch (caught) {
      const error = toPlaygroundError(caught)
      // A probe that was turned away for now proves nothing, and going on could pick a wrong protocol.
      const isTimeout = error.cause instanceof DOMException && error.cause.name === 'TimeoutError'
      if (isTimeout || hasCode(error, 'rate-limited', 'moved', 'other-launch')) throw error
      failures.push(error)
      return { error }
    }
  }

  async function probeList(path: string, headers = {}) {
    const found = await probe(path, listSchema, headers)
    const isInDoubt = found.value && !namesSchema.safeParse(found.value).success
    if (isInDoubt) await refuseEndlessLists(url, send)
    return found
  }

  for (const [protocol, path] of [
    ['g2', '/api/public/catalog/apps'],
    ['g3', '/api/public/catalog/toolsets'],
  ] as const) {
    const { value, error } = await probeList(path)
    if (value || error?.answer?.code === 'catalog_unavailable') {
      return { protocol, evidence: `It serves ${path}.` }
    }
  }

  const agentApi = await probe('/v1/agent/sessions', snapshotSchema)
  if (agentApi.error?.answer?.status === 401 && agentApi.error.answer.code) {
    const isInDoubt = failures.every((error) => hasCode(error, 'unauthorized'))
    const error = isInDoubt ? (await probeNowhere(url, send)).error : undefined
    if (error?.answer?.status === 401) throw refusesAll(error)
    return { protocol: 'actions', evidence: 'It serves /v1/agent, and has no public catalog.' }
  }

  // Newest first, because Aomi's own proxies rewrite old paths to new ones.
  if ((await probeList('/api/thread/apps', threadHeaders)).value) {
    for (const [protocol, path] of [
      ['thread', '/api/thread/state'],
      ['early-thread', '/api/state'],
    ] as const) {
      const { value, error } = await probe(path, snapshotSchema, threadHeaders)
      if (value) return { protocol, evidence: `It serves /api/thread/apps and ${path}.` }
      // A route that fails is not a route that is missing.
      if (hasCode(error, 'server')) throw error
    }
    throw new PlaygroundError(
      'raw-backend',
      "This is Aomi's raw backend, which has no chat routes.",
      {
        hint: 'Use the portal that stands in front of it: the address where people chat.',
      },
    )
  }
  if ((await probeList('/api/session/apps', sessionHeader)).value) {
    return { protocol: 'late-june', evidence: 'It serves /api/session/apps.' }
  }
  const { value: apps } = await probeList('/api/control/apps', sessionHeader)
  if (apps) {
    return typeof apps[0] === 'string'
      ? { protocol: 'april', evidence: '/api/control/apps lists Apps by name alone.' }
      : { protocol: 'june', evidence: '/api/control/apps lists Apps as objects.' }
  }

  // Only the last probe has headers that every protocol allows, so only its silence means any.
  const last = failures.at(-1)
  // A gateway refuses preflights too, so a browser shows its 401 only for the plain probes.
  const refusal = failures.find((error) => hasCode(error, 'unauthorized'))
  if (refusal && failures.every((error) => hasCode(error, 'unauthorized', 'unreachable')))
    throw refusesAll(refusal)
  throw (
    failures.find((error) => hasCode(error, 'server')) ??
    failures.find((error) => hasCode(error, 'not-an-api')) ??
    (hasCode(last, 'unreachable') ? last : undefined) ??
    notAomi(url, failures[0]?.detail)
  )
}
