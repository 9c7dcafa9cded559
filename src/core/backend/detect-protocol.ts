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
const snapshotSchema = z.record(z.string(), z.unknown())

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

  for (const [protocol, path] of [
    ['g2', '/api/public/catalog/apps'],
    ['g3', '/api/public/catalog/toolsets'],
  ] as const) {
    const { value, error } = await probe(path, listSchema)
    if (value || error?.answer?.code === 'catalog_unavailable') {
      return { protocol, evidence: `It serves ${path}.` }
    }
  }

  const agentApi = await probe('/v1/agent/sessions', snapshotSchema)
  if (agentApi.error?.answer?.status === 401 && agentApi.error.answer.code) {
    return { protocol: 'actions', evidence: 'It serves /v1/agent, and has no public catalog.' }
  }

  // Newest first, because Aomi's own proxies rewrite old paths to new ones.
  if ((await probe('/api/thread/apps', listSchema, threadHeaders)).value) {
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
  if ((await probe('/api/session/apps', listSchema, sessionHeader)).value) {
    return { protocol: 'late-june', evidence: 'It serves /api/session/apps.' }
  }
  const { value: apps } = await probe('/api/control/apps', listSchema, sessionHeader)
  if (apps) {
    return typeof apps[0] === 'string'
      ? { protocol: 'april', evidence: '/api/control/apps lists Apps by name alone.' }
      : { protocol: 'june', evidence: '/api/control/apps lists Apps as objects.' }
  }

  // Only the last probe has headers that every protocol allows, so only its silence means any.
  const last = failures.at(-1)
  const { origin, pathname } = new URL(url)
  const doubt =
    pathname === '/' ? 'Check the URL.' : `Check the URL's path, or try ${origin} alone.`
  throw (
    failures.find((error) => hasCode(error, 'server')) ??
    failures.find((error) => hasCode(error, 'not-an-api')) ??
    (hasCode(last, 'unreachable') ? last : undefined) ??
    new PlaygroundError('no-protocol', 'Something answers there, but not as an Aomi backend.', {
      hint: `${doubt} If it is right, choose its protocol by hand.`,
      detail: failures[0]?.detail,
    })
  )
}
