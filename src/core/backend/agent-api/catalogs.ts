import * as z from 'zod/mini'
import { hasCode } from '../../base/errors.ts'
import { lenient } from '../../base/schemas.ts'
import { type AppDescriptor, defaultAgent, readApps } from '../apps.ts'
import { headerSafe } from '../header-safe.ts'
import { mergeLists } from '../held-keys.ts'
import type { Http } from '../http.ts'

const listSchema = z.array(z.unknown())
const agentSchema = z.looseObject({ agent: z.string(), display_name: lenient(z.string()) })

/** The full list leaves out other platforms, and the public one leaves out private Apps. */
export function listApps(keyed: Http[], publicHttp: Http | undefined): Promise<AppDescriptor[]> {
  const read = (http: Http, path: string) => http.json({ path }, listSchema).then(readApps)
  return mergeLists([
    ...keyed.map((http) => read(http, '/api/thread/apps')),
    ...(publicHttp ? [read(publicHttp, '/api/public/catalog/apps')] : []),
  ])
}

async function resolveAgent(http: Http, key: string) {
  const headers = { 'Aomi-Agent-Key': headerSafe(key) }
  return http.json({ path: '/api/agents/resolve', headers }, agentSchema).then(
    (found) => [{ ...found, name: found.agent, label: found.display_name }],
    (error) => (hasCode(error, 'unreachable', 'server') ? Promise.reject(error) : []),
  )
}

/** There is no list of agents. We know of the default one, and of those that the keys open. */
export async function listAgents(http: Http, keys: string[]): Promise<AppDescriptor[]> {
  const [, ...keyed] = await Promise.all([
    // Read only to learn that the backend is there.
    http.open({ path: '/api/public/catalog/toolsets' }).then(
      (response) => response.body?.cancel(),
      (error) => (error.answer?.code === 'catalog_unavailable' ? undefined : Promise.reject(error)),
    ),
    ...keys.map((key) => resolveAgent(http, key)),
  ])
  return mergeLists([[defaultAgent], ...keyed].map(async (agents) => readApps(agents)))
}
