import type { Dialect } from './dialects.ts'

type Endpoint = { method: string; path: string }

function needs({ paths, idField }: Dialect, { method, path }: Endpoint) {
  const isCreate = method === 'POST' && path === paths.conversations
  const isPersonal = ['/api/system', '/api/secrets', paths.conversations].some((prefix) =>
    path.startsWith(prefix),
  )
  const isList = method === 'GET' && path === paths.conversations
  return [
    ...(isList ? [] : [idField === 'thread_id' ? 'thread' : 'session']),
    ...(isPersonal && !isCreate ? ['account'] : []),
    ...(path === `${paths.chat}/chat` ? ['app_gate'] : []),
  ]
}

/** The OpenAPI document of these backends: paths and what each needs, with no schemas. */
export function routeTable(dialect: Dialect, routes: Endpoint[]) {
  const paths: Record<string, object> = {}
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}')
    const operation = { 'x-aomi-auth': needs(dialect, route) }
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operation }
  }
  return { openapi: '3.1.0', info: { title: 'Aomi sandbox', version: '1' }, paths }
}
