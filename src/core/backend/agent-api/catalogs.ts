import * as z from 'zod/mini'
import { hasCode } from '../../errors.ts'
import { lenient } from '../../schemas.ts'
import { type AppDescriptor, defaultAgent, readApps } from '../apps.ts'
import type { Http } from '../http.ts'

const listSchema = z.array(z.unknown())
const agentSchema = z.looseObject({ agent: z.string(), display_name: lenient(z.string()) })

function isSameApp(a: AppDescriptor, b: AppDescriptor): boolean {
  return a.id && b.id ? a.id === b.id : a.name === b.name && a.platform === b.platform
}

/** The full list leaves out other platforms, and the public one leaves out private Apps. */
export async function listApps(http: Http, publicHttp: Http | undefined): Promise<AppDescriptor[]> {
  const [full, open] = await Promise.allSettled([
    http.json({ path: '/api/thread/apps' }, listSchema),
    publicHttp?.json({ path: '/api/public/catalog/apps' }, listSchema),
  ])
  const listed = open.status === 'fulfilled' ? open.value : undefined
  if (full.status === 'rejected' && !listed) throw full.reason
  const known = full.status === 'fulfilled' ? readApps(full.value) : []
  const others = readApps(listed ?? []).filter((app) => !known.some((one) => isSameApp(app, one)))
  return [...known, ...others]
}

/** There is no list of agents. We know of the default one, and of the one that a key opens. */
export async function listAgents(http: Http, key: string | undefined): Promise<AppDescriptor[]> {
  const [, keyed] = await Promise.all([
    // Read only to learn that the backend is there.
    http.open({ path: '/api/public/catalog/toolsets' }).then(
      (response) => response.body?.cancel(),
      (error) => (error.answer?.code === 'catalog_unavailable' ? undefined : Promise.reject(error)),
    ),
    key &&
      http
        .json({ path: '/api/agents/resolve', headers: { 'Aomi-Agent-Key': key } }, agentSchema)
        .catch((error) =>
          hasCode(error, 'unreachable', 'server') ? Promise.reject(error) : undefined,
        ),
  ])
  const own =
    keyed && keyed.agent !== defaultAgent
      ? [{ ...keyed, name: keyed.agent, label: keyed.display_name }]
      : []
  return readApps([defaultAgent, ...own])
}
