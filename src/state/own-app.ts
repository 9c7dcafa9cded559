import { queryOptions } from '@tanstack/react-query'
import * as z from 'zod/mini'
import type { Secrets } from '#core/backend/backend.ts'
import { createHttp } from '#core/backend/http.ts'
import { pluginStatusSchema } from '#core/sandbox-info.ts'
import { sandbox } from './sandbox.ts'
import { sandboxFetch } from './sandbox-fetch.ts'

/** The sandbox's routes for a builder's own App. They are no part of Aomi's API, or of the Wire tab. */
export const ownAppHttp = (plugin: string) =>
  createHttp(`${sandbox?.backendUrl}/sandbox/apps/${encodeURIComponent(plugin)}`, sandboxFetch)

const standingSchema = z.object({
  status: pluginStatusSchema,
  buildId: z.string(),
  cannotChat: z.optional(z.string()),
})

export function standingQuery(plugin: string) {
  return queryOptions({
    queryKey: ['own-app', plugin, 'standing'],
    queryFn: () => ownAppHttp(plugin).json({ path: '' }, standingSchema),
    // A stream would hold one of the six connections that all of a browser's tabs share.
    refetchInterval: ({ state }) => (state.error ? 3000 : 500),
    refetchOnWindowFocus: 'always',
  })
}

export function ownSecrets(plugin: string): Secrets {
  const http = ownAppHttp(plugin)
  const path = '/secrets'
  return {
    needsWalletSignIn: false,
    filled: () => http.json({ path }, z.array(z.string())),
    async fill(_app, secrets) {
      await http.text({ method: 'POST', path, body: { secrets }, secrets: Object.values(secrets) })
    },
  }
}
